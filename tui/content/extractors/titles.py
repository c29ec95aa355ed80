"""Rejects the titles that a program, not an author, gave to a document."""

import re

from tui.filesystem.extensions import EXTENSIONS_BY_CATEGORY
from tui.filesystem.names import normalize_for_search

# The word lists are model-written.
_DEFAULT_NAMES = (
    "untitled|unnamed|no title|no subject|unknown|anonymous|unspecified|none|null|undefined|n/a"
    "|default|blank|new|document|doc|presentation|slide|book|workbook|sheet|spreadsheet|page|tab"
    "|title|layout|drawing|graphic|image|print|printout|scan|scanned|template|file|text"
    "|microsoft|office|word|powerpoint|excel|wps|pdf|html|crystal reports?"
    "|unbenannt|ohne titel|dokument|präsentation|mappe|folie|sans titre|sans nom|présentation"
    "|classeur|diapositive|sin título|sem título|senza titolo|senza nome|documento|presentación"
    "|apresentação|presentazione|diapositiva|naamloos|namnlös|bez tytułu|bez názvu|adsız"
    "|без названия|без имени|безымянный|документ|презентация|제목 없음|무제"
    "|无标题|無標題|未命名|未标题|无主题|新建|空白|演示文稿|幻灯片|工作簿|工作表|文档|文稿|文字|文件|标题"
    "|簡報|投影片|扫描|無題|名称未設定|文書|プレゼンテーション|スライド"
)
_FILE_EXTENSIONS = "|".join(
    [
        *EXTENSIONS_BY_CATEGORY["Documents"],
        *EXTENSIONS_BY_CATEGORY["Images"],
        *"htm html xhtml xml php asp aspx jsp dvi qxd qxp pmd pub dwg rpt rdl rdlc tmp prn".split(),
    ]
)
_PLACEHOLDER_PATTERNS = (
    r"[\W_]*",
    rf"[(\[<]?(?:(?:{_DEFAULT_NAMES})[-_ 的]{{0,3}}){{1,5}}[-_ (#]*\d*[)\]>]?",
    r"microsoft (?:office )?(?:word|powerpoint|excel|visio|outlook|project) - .*",
    rf".*\.(?!org$)(?:{_FILE_EXTENSIONS})(?: \[.*\]| - (?:notepad|记事本))?",
    # URLs and paths, also after their punctuation was replaced for a file name.
    r"(?:about|blob|data|chrome|edge|mhtml|file|urn|uuid):\S.*|[a-z][a-z+-]*://.*|www\.\S+",
    r"(?:file|https?)_{3}.*|[a-z]:[\\/].*|[a-z]__\w.*|\\\\\S.*|(?:~|\.{0,2})/[^/ ]+/.*",
    # Template variables and prompts.
    r".*(?:\$\{.*\}|<%.*%>).*|\{.*\}|<[^<>]*>|%\w+%|\$\w+\$|\[object \w+\]",
    r"\[[^\]]*(?:title|subject|标题)[^\]]*\]|lorem ipsum\b.*",
    r"(?:click|tap) (?:here )?to (?:add|edit|enter) .*(?:title|text)(?: style)?",
    r"(?:(?:insert|enter|type|add) )?(?:(?:your|the|a) )?(?:document |presentation )?title"
    r"(?: goes)?(?: here)?",
    r"(?:单击|点击)(?:此处|这里)?(?:添加|编辑|输入).*|(?:请|在此处?)(?:输入|键入).*标题",
    # Generated identifiers, and text that was not decoded.
    r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12,}|(?:tmp|temp|~wr[a-z])[-_]?[a-f]*\d\w*",
    r"(?:scan|img|dsc|doc|skm|skmbt)[-_ ]?c?\d{3}[\d_ -]*|.*\ufffd.*|(?:þÿ|ÿþ).*",
)
_PLACEHOLDER_PATTERN = "|".join(_PLACEHOLDER_PATTERNS)


def select_non_placeholder_title(*candidates: str) -> str:
    """Return the first of `candidates` that is not a program's placeholder title, or ""."""
    for candidate in candidates:
        title = " ".join(candidate.strip("\0").split())[:200]
        if title and not re.fullmatch(_PLACEHOLDER_PATTERN, normalize_for_search(title)):
            return title
    return ""
