MESSAGES = {
    "reading": ("Reading files", "正在读取文件"),
    "recognizing": ("Reading scans and images", "正在识别扫描件和图片"),
    "seconds_left": ("about {n} s left", "约剩 {n} 秒"),
    "minutes_left": ("about {n} min left", "约剩 {n} 分钟"),
    "cache_cleared": (
        "Cleared the cache of file contents ({size}).",
        "已清除文件内容缓存（{size}）。",
    ),
    "denied": ("unreadable: it cannot be opened", "无法读取：打不开"),
    "password": ("unreadable: it has a password", "无法读取：有密码"),
    "no_text": (
        "unreadable: it has no text, and may be a scan",
        "无法读取：没有文字，可能是扫描件",
    ),
    "not_text": ("unreadable: it is not text", "无法读取：不是文本"),
    "damaged": ("unreadable: it is damaged", "无法读取：文件已损坏"),
    "format": ("unreadable: its format is not supported", "无法读取：不支持这种格式"),
    "too_big": ("unreadable: it takes too much memory", "无法读取：占用内存太多"),
    "too_many_pixels": ("unreadable: an image has too many pixels", "无法读取：图片像素太多"),
    "ocr_unavailable": (
        "scans and images need Python 3.14: in tidy-tui's source folder,"
        " run `uv tool install --force --python 3.14 .`",
        "识别扫描件和图片需要 Python 3.14：请在 tidy-tui 的源码文件夹里"
        "运行 `uv tool install --force --python 3.14 .`",
    ),
    "too_slow": ("unreadable: reading it takes too long", "无法读取：耗时太长"),
    "failed": ("unreadable: reading it failed", "无法读取：读取失败"),
    "comparing": ("Comparing files", "正在比较文件"),
    "copy_of": ("a copy of {path}, which stays: {why}", "与 {path} 相同，保留那一份：{why}"),
    "copy_apart": ("the same as {path}, but filed apart", "与 {path} 相同，但分别归档"),
    "stays_live": (
        "it is not in a recycle, snapshot or copied folder",
        "它不在回收站、快照或副本文件夹里",
    ),
    "stays_filed": ("it is filed", "它已归档"),
    "stays_in_set": ("other files belong with it", "有其他文件和它是一组"),
    "stays_linked": ("it has hard links", "它有硬链接"),
    "stays_clean": ("it has the cleaner name", "它的名字更干净"),
    "stays_oldest": ("it is the oldest", "它最早"),
    "stays_first": ("its path comes first", "它的路径排在最前"),
    "no_duplicates": ("No duplicates among {n} {n:file|files}.", "{n} 个文件中没有重复的。"),
    "duplicates": (
        "{n} extra {n:copy takes|copies take} {size}.",
        "有 {n} 份多余的副本，共 {size}。",
    ),
    "copies_staged": (
        "{n} {n:copy|copies}, {size}, {n:is|are} staged for the trash.",
        "已计划把 {n} 份副本（{size}）移到回收站。",
    ),
    "filed_apart": (
        "{n} {n:is|are} filed in another folder, perhaps on purpose, and {n:stays|stay}."
        ' To trash those too, say "delete duplicates across folders".',
        "有 {n} 份分别放在不同的文件夹里，可能是有意保留的，先不动。"
        "要一并删除，请说“跨文件夹删除重复文件”。",
    ),
    "not_compared": ("{n} {n:item|items} could not be read.", "有 {n} 项无法读取。"),
    "empty": ("empty", "空文件夹"),
    "empty_folders": ("empty folders", "空文件夹"),
    "no_empty_folders": ("There are no empty folders.", "没有空文件夹。"),
    "total": ("{path}: {n} {n:file|files}, {size}", "{path}：{n} 个文件，共 {size}"),
    "by_category": ("By category", "按类型"),
    "by_folder": ("By folder", "按文件夹"),
    "by_age": ("By when they were last modified", "按修改时间"),
    "largest": ("Largest files", "最大的文件"),
    "loose": ("loose files", "散放的文件"),
    "the_rest": ("{n} more", "其余 {n} 项"),
    "age_week": ("past week", "一周内"),
    "age_month": ("past month", "一个月内"),
    "age_year": ("past year", "一年内"),
    "age_older": ("over a year ago", "一年以前"),
    "encoding_guessed": (
        "its encoding is unclear, so words may have been missed; save it as UTF-8",
        "无法确定编码，可能漏掉了一些词；请另存为 UTF-8",
    ),
    "needs_ocr": (
        "not fully searched: text in an image was not read",
        "未能完整搜索：未读取图片里的文字",
    ),
    "inexact_ocr": (
        "not fully searched: OCR can miss words in an image",
        "未能完整搜索：文字识别可能漏掉图片里的词",
    ),
    "too_many_pages": (
        "not fully searched: it has more scanned pages than OCR reads",
        "未能完整搜索：扫描页数超过了文字识别的上限",
    ),
    "unread_attachment": (
        "not fully searched: an attachment could not be read",
        "未能完整搜索：有附件无法读取",
    ),
    "unread_part": (
        "not fully searched: a part of it is in an unsupported format",
        "未能完整搜索：部分内容的格式不受支持",
    ),
    "unformatted_numbers": (
        "not fully searched: its numbers and dates may be displayed in another format",
        "未能完整搜索：其中的数字和日期可能以其他格式显示",
    ),
    "not_searched": (
        "{n} more could not be read in full, and may match.",
        "另有 {n} 项无法完整读取，也可能符合。",
    ),
    "archive": ("not searched: it is an archive", "未搜索：这是压缩包"),
    "directory": ("not searched: it is a folder", "未搜索：这是文件夹"),
    "unknown_date": ("its capture date could not be read", "无法读取拍摄日期"),
    "unknown_size": ("it is a folder, whose size is not measured", "这是文件夹，未计算大小"),
}
