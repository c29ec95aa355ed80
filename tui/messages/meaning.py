MESSAGES = {
    "comparing": ("Comparing files", "正在比较文件"),
    "listing": ("Choosing folders", "正在拟定文件夹"),
    "sorting": ("Asking the model", "正在请模型分类"),
    "naming": ("Asking the model for names", "正在请模型起名"),
    "offer": (
        'To use your own folders instead, say "put these into the folders I already have".',
        "这里已有你自己的文件夹：说“放到已有的文件夹里”，就会照着它们归类。",
    ),
    "filed": ("{which} → your own folders", "{which} → 已有的文件夹"),
    "grouped": ("{which}, grouped by topic", "{which}，按主题分组"),
    "named": ("{which}, named from their contents", "{which}，按内容命名"),
    "count": ("{folder} {n}", "{folder} {n}"),
    "where": ("{what}: {where}.", "{what}：{where}。"),
    "like_filed": ("like {n} {n:file|files} in {folder}", "与 {folder} 里的 {n} 个文件相似"),
    "like_corrected": ("like a file that you put in {folder}", "与你亲自放进 {folder} 的文件相似"),
    "name_has": ('name has "{words}"', "名称里有“{words}”"),
    "title_has": ('title has "{words}"', "标题里有“{words}”"),
    "text_has": ('text repeats "{words}"', "内容多次提到“{words}”"),
    "by_kind": ("its kind is {kind}", "文档类型是{kind}"),
    "same_issuer": (
        "its kind is {kind}, from {company}, like others there",
        "与那里的其他文件一样，是 {company} 的{kind}",
    ),
    "other_kind": (
        "its kind is {kind}, and {folder} holds another kind",
        "文档类型是{kind}，而 {folder} 放的是别的类型",
    ),
    "no_fields": (
        "its kind is {kind}, but it states no clear date or issuer",
        "文档类型是{kind}，但没有写明日期或开具方",
    ),
    "model_by_name": ("the model, from the name", "模型根据名称判断"),
    "model_by_text": ("the model, from an excerpt", "模型根据内容摘录判断"),
    "from_title": ("from its title", "取自标题"),
    "from_heading": ("from its first line", "取自第一行"),
    "from_date": ("from its capture date", "取自拍摄时间"),
    "from_fields": ("from what it states", "取自文件中写明的信息"),
    "unsure": ("not sure which folder", "不确定该放哪个文件夹"),
    "stranger": ("not enough like any filed file", "与已归类的文件都不够像"),
    "refused": ("you turned this guess down before", "你之前拒绝过这样归类"),
    "no_group": ("in no group", "不属于任何一组"),
    "no_folder_fits": ("no folder clearly fits", "没有明显合适的文件夹"),
    "over_the_limit": ("its group was over the limit", "所在的组超出了数量限制"),
    "no_answer": ("the model gave no usable answer", "模型没有给出可用的回答"),
    "failed": ("not answered: {why}", "没有得到回答：{why}"),
    "no_title": ("has no title or heading", "没有标题"),
    "nothing_to_read": ("has no text, title or date to read", "没有可读取的文字、标题或日期"),
    "secret": ("may hold a secret", "可能含有密码或密钥"),
    "not_stated": ("does not state: {fields}", "文件里没有写明：{fields}"),
    "needs_model": ("not plainly labelled: {fields}", "没有明确标注：{fields}"),
    "names_fine": (
        "Those names already say something, so they stay.",
        "这些名称已有含义，保持不变。",
    ),
    "pattern_without_model": (
        "With no model, only plainly labelled values are read and nothing is guessed. "
        "/model sets one up.",
        "没有模型时只读取明确标注的信息，不作猜测。可用 /model 设置模型。",
    ),
    "list_without_model": (
        "With no model, a file moves only if its name or title points to one folder, "
        "or it is like the files there.",
        "没有模型时，只移动名称或标题指向某个文件夹、或与其中文件相似的文件。",
    ),
    "wants": ("an excerpt from {n} {n:file|files}", "{n} 个文件的内容摘录"),
    "wants_names": (
        "the {n:name|names} of {n} {n:file|files}, picked by what is inside",
        "按内容挑出的 {n} 个文件的名字",
    ),
    "ask_cost": (
        "Asking the model about {n} files will take about {tokens} tokens. Go ahead?",
        "让模型处理 {n} 个文件大约需要 {tokens} 个 token。继续吗？",
    ),
    "too_costly": (
        "Not sent: {n} files would take about {tokens} tokens, which needs your yes in the app "
        "or --plain. Or ask about fewer files.",
        "未发送：{n} 个文件大约需要 {tokens} 个 token，需要你在应用或 --plain 里同意。"
        "也可以少选一些文件。",
    ),
    "no_folders": (
        'There are no folders to file into yet. Try "group these by topic".',
        "还没有可以归入的文件夹。可以试试“按主题分组”。",
    ),
    "no_list": (
        'The model proposed no usable folders. Name them, as in "just use Work and Personal".',
        "模型没有提出可用的文件夹。请直接指定，例如“只用 工作 和 个人”。",
    ),
    "junk_label": ('"{name}" is no name for a folder.', "“{name}”不适合作文件夹名。"),
    "no_such_group": (
        "The last grouping has no folder {name}.",
        "上一次分组里没有 {name} 这个文件夹。",
    ),
    "over_limit": (
        "That is {n} folders, and the limit is {limit}.",
        "这是 {n} 个文件夹，超过了上限 {limit}。",
    ),
    "bad_limit": ("The limit must be at least one folder.", "文件夹数量至少为 1。"),
    "bad_pattern": (
        "{value} is not a pattern for names. Write it like date_company_amount.",
        "{value} 不是有效的命名格式。请写成 日期_公司_金额 这样。",
    ),
}
