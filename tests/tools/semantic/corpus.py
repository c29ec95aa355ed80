"""Model-written personal files, generated from a seed."""

import random
import re

from tests.support import call_tool
from tui.conversation import ToolCall
from tui.guardrails.tool_guard import execute_guarded_tool
from tui.job import Job
from tui.tools import registry
from tui.tools.context import ToolContext

COMMON_WORDS = (
    "the of and to in is for with that this from have will which about after also each other "
    "some time people number first between under during however because often usually"
).split()
SUBJECTS = {
    "Bank": "balance debit credit iban overdraft interest transfer branch savings deposit",
    "Uni/Algebra": "matrix vector eigenvalue basis rank determinant span kernel scalar linear",
    "Uni/Biology": "cell protein gene enzyme membrane mitosis species tissue organism nucleus",
    "Garden": "tomato compost seedling prune soil mulch watering bloom weeds greenhouse",
    "合同": "甲方 乙方 违约 条款 签字 期限 赔偿 租金 盖章 仲裁",
    "周报": "本周 完成 下周 计划 进度 风险 上线 需求 联调 排期",
}
OUTLIER_SUBJECTS = {
    "history": "empire treaty king revolution century dynasty siege colony throne army",
    "manual": "warranty battery button charger firmware reset cable voltage display plug",
    "体检": "血压 检查 医生 建议 指标 心率 血糖 复查 视力 体重",
}


def generate_text(subject, seed):
    generator = random.Random(f"{subject}{seed}")
    words = generator.choices((SUBJECTS | OUTLIER_SUBJECTS)[subject].split(), k=25)
    words += generator.choices(
        COMMON_WORDS if subject.isascii() else "我们 根据 进行 以及 情况".split(), k=40
    )
    generator.shuffle(words)
    return " ".join(words) + "."


def generate_examples(count_per_subject, subjects=SUBJECTS):
    """Return example files with generic names, so that only their contents identify the subject."""
    numbers = iter(random.Random(0).sample(range(1000, 9999), count_per_subject * len(subjects)))
    return {
        f"{s}/doc{next(numbers)}.txt": generate_text(s, n)
        for s in subjects
        for n in range(count_per_subject)
    }


def generate_top_level_files(subjects, count_per_subject=3, start=100):
    """Return top-level files, and the subject of each."""
    pairs = [(subject, f"new{n}") for subject in subjects for n in range(count_per_subject)]
    pair_by_name = {f"doc{start + n}.txt": pair for n, pair in enumerate(pairs)}
    return {name: generate_text(*pair) for name, pair in pair_by_name.items()}, {
        n: p[0] for n, p in pair_by_name.items()
    }


def call_tool_successfully(workspace, tool, /, **arguments):
    result = call_tool(workspace, tool, **arguments)
    assert result.is_success, result.text
    return result


def call_tool_as_model(workspace, tool, /, ask=None, **arguments):
    context = ToolContext(
        workspace.staging, workspace.config, workspace.agent.state, Job(), ask, is_model_call=True
    )
    return registry.run_tool_call(ToolCall("1", tool, arguments), context, execute_guarded_tool)


def get_keep_reasons(workspace):
    return {
        entry.path: reason
        for entry, reason in workspace.staging.plan.iter_kept_and_blocked_entries()
    }


def parse_batch_items(request):
    """Return the items of a batch request, by id."""
    return dict(re.findall(r"(?m)^(\d+): (.*)$", request["messages"][-1]["content"]))


def build_batch_responder(get_answer):
    """Return a fake model step that answers each item with `get_answer`, and omits it on None."""

    def build_reply(request):
        answers = (
            (number, get_answer(item)) for number, item in parse_batch_items(request).items()
        )
        return "\n".join(f"{number}: {answer}" for number, answer in answers if answer)

    return build_reply
