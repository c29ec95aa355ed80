MESSAGES = {
    "found": ('{n} {n:file matches|files match} "{query}".', "{n} 个文件匹配“{query}”。"),
    "found_none": ('No file matches "{query}".', "没有文件匹配“{query}”。"),
    "found_partial": (
        'No file has every word of "{query}"; {n} {n:has|have} some of them.',
        "没有文件包含“{query}”的全部词语；{n} 个文件包含其中一部分。",
    ),
    "unread": (
        "{n} {n:file|files} could not be read, and {n:was|were} searched by name only.",
        "{n} 个文件无法读取，只搜索了名称。",
    ),
    "index_failed": (
        "The search index could not be used ({why}). Try again.",
        "无法使用搜索索引（{why}）。请重试。",
    ),
    "empty_query": ("--find needs words to search for.", "--find 需要搜索词。"),
    "indexing": ("Indexing", "正在建立索引"),
    "type_words": (
        "Type words from a file's name or text, or its kind, company, date or amount.",
        "输入文件名或内容中的词语，或者种类、公司、日期、金额。",
    ),
    "not_indexed": (
        "{n} {n:file is|files are} not read yet, and {n:was|were} searched by name only.",
        "{n} 个文件尚未读取，只搜索了名称。",
    ),
    "first_shown": ("the best {n}", "最相关的 {n} 个"),
    "selected": ("Selected {n} {n:file|files} from the search.", "已从搜索结果中选中 {n} 个文件。"),
    "selected_hint": ('Say, for example, "move those to Car".', "可以说“把它们移到 汽车”。"),
}
