MESSAGES = {
    "unknown_key": (
        "There is no key {key}. Did you mean {nearest}?",
        "没有 {key} 这个键。是不是想写 {nearest}？",
    ),
    "needs_text": ("{key} needs text that is not empty.", "{key} 需要非空的文本。"),
    "needs_true": ("{key} must be true, or left out.", "{key} 只能是 true，或者不写。"),
    "bad_unless": (
        'unless needs a table of conditions, such as {{ extension = "pdf" }}.',
        'unless 需要一个条件表，例如 {{ extension = "pdf" }}。',
    ),
    "one_action": (
        "A rule needs one action: to and/or rename, trash = true, or keep = true.",
        "规则需要一个动作：to 和/或 rename、trash = true，或 keep = true。",
    ),
    "trash_everything": (
        "A trash rule needs a condition, such as older_than.",
        "删除规则必须带条件，例如 older_than。",
    ),
    "bad_size": (
        "{value} is not a size. Write it like 100MB or 1.5 GiB.",
        "{value} 不是有效的大小。请写成 100MB 或 1.5 GiB。",
    ),
    "bad_age": (
        "{value} is not an age. Write it like 30d, 12 hours or 6 months.",
        "{value} 不是有效的时长。请写成 30d、12 hours 或 6 months。",
    ),
    "bad_date": (
        "{value} is not a date. Write it like 2026-03-01.",
        "{value} 不是有效的日期。请写成 2026-03-01。",
    ),
    "bad_regex": ("The regex {value} is not valid: {why}.", "正则表达式 {value} 无效：{why}。"),
    "bad_template": (
        "The braces in {value} do not pair up. Write a field like {{year}}.",
        "{value} 的花括号不配对。字段应写成 {{year}}。",
    ),
    "unknown_field": (
        "There is no field {{{field}}}. Did you mean {{{nearest}}}?",
        "没有 {{{field}}} 这个字段。是不是 {{{nearest}}}？",
    ),
    "in_key": ("{key}: {why}", "{key}：{why}"),
    "bad_extension": (
        '"{value}" is not an extension. Write it like pdf, or use glob.',
        "“{value}”不是扩展名。请写成 pdf 这样，或改用 glob。",
    ),
    "glob_path": (
        "{value} has a slash, but a glob matches names only. Give the folder with in_folder.",
        "{value} 含有斜杠，但 glob 只匹配文件名。文件夹请用 in_folder 指定。",
    ),
    "slow_regex": (
        "The regex {value} takes too long. Avoid a repeat inside a repeat, such as (a+)+.",
        "正则表达式 {value} 耗时太长。请避免嵌套重复，例如 (a+)+。",
    ),
    "climbs": (
        "A path cannot have .. in it. Write it in full, such as ~/Documents.",
        "路径里不能有 ..，请写完整路径，例如 ~/Documents。",
    ),
    "variable": (
        "Variables such as $HOME are not filled in. Write ~ or the full path.",
        "不会展开 $HOME 这类变量。请写 ~ 或完整路径。",
    ),
    "bad_locale": (
        "This system reads file names as {encoding}, which lacks some of these letters."
        " Set LANG to a UTF-8 locale, or PYTHONUTF8=1.",
        "系统按 {encoding} 读取文件名，无法表示其中的某些字符。"
        "请把 LANG 设为 UTF-8 区域，或设置 PYTHONUTF8=1。",
    ),
    "backslash": ("Separate folders with /, not a backslash.", "请用 / 分隔文件夹，不要用反斜杠。"),
    "rename_path": (
        "A name cannot have a slash. Give the folder with to.",
        "名称里不能有斜杠。文件夹请用 to 指定。",
    ),
    "belongs_with": ("belongs with {name}, which was not picked", "和 {name} 是一组，而它没被选中"),
    "blamed": ("{rule}: {why}", "{rule}：{why}"),
    "then": ("{first}, then {second}", "{first}，然后{second}"),
    "noted": ("{reason}; {note}", "{reason}；{note}"),
    "restless": ("{rule} would change it again on every run", "{rule} 每次运行都会再改动它"),
    "emptied": ("nothing is left in it", "里面已经空了"),
    "no_renaming": (
        "Say how to rename them: a template, find and replace, a letter case, or clean.",
        "请说明怎么改名：模板、查找替换、大小写，或清理杂乱字符。",
    ),
    "renaming": ("rename {which}: {how}", "重命名{which}：{how}"),
    "how_replace": ('"{find}" → "{replace}"', "“{find}”→“{replace}”"),
    "how_lower": ("lower case", "小写"),
    "how_upper": ("upper case", "大写"),
    "how_title": ("title case", "首字母大写"),
    "how_clean": ("clutter removed", "去掉杂乱字符"),
    "names_fine": ("No name would change ({what}).", "没有需要改的名字（{what}）。"),
    "none": (
        "There are no rules yet. Add them with /config, or press s on a row in Review.",
        "还没有规则。可以用 /config 添加，或在审阅界面的某一行按 s。",
    ),
    "line": ("{name}: {which} → {action}", "{name}：{which} → {action}"),
    "any_file": ("every loose file", "所有散放的文件"),
    "does_trash": ("trash", "回收站"),
    "does_keep": ("stays", "不动"),
    "matches": ("{n} {n:file matches|files match} now", "现在有 {n} 个文件符合"),
    "unread": ("{n} unreadable", "{n} 个无法读取"),
    "partly_shadowed": ("{n} taken first by {names}", "其中 {n} 个先被 {names} 取走"),
    "shadowed": (
        "shadowed: {names} comes first and takes them all",
        "被遮蔽：排在前面的 {names} 会全部取走",
    ),
    "nothing_to_save": (
        "There is nothing to remember yet. First say which files go where.",
        "还没有可以记住的做法。请先说哪些文件该放到哪里。",
    ),
    "already_rule": ("Your rule {name} already does this.", "你的规则 {name} 已经这样做了。"),
    "already_by_type": (
        "Tidying already sorts these by type, so no rule is needed.",
        "整理时本来就会按类型归类，不需要规则。",
    ),
    "no_common_rule": (
        "No rule picks exactly these files. Say what they have in common, then save that.",
        "没有规则能恰好选中这些文件。请先说出它们的共同点，再保存。",
    ),
    "differs": (
        "As a rule this would treat {path} differently from the plan, so it is not saved.",
        "存成规则后，对 {path} 的处理会和当前计划不同，所以没有保存。",
    ),
    "taken_first": (
        "Your rule {name} comes first and takes {path}. Change that rule with /config.",
        "你的规则 {name} 排在前面，会先取走 {path}。请用 /config 修改那条规则。",
    ),
    "confirm": ("Add this rule to {file}?", "把这条规则加到 {file} 吗？"),
    "not_saved": ("The rule was not saved.", "规则没有保存。"),
    "paste": (
        "Not saved, as nobody is here to approve it. To keep it, add this to {file}:",
        "没有人确认，所以没有保存。要保留它，请把下面的内容加到 {file}：",
    ),
    "saved": ("Saved the rule {name} in {file}.", "已把规则 {name} 保存到 {file}。"),
    "watch_needs_rules": (
        "--watch runs your rules, and there are none that it can run. Add one to {file}.",
        "--watch 运行的是你的规则，但现在没有可运行的规则。请在 {file} 里添加。",
    ),
    "watching": (
        "Watching {path} with {n} {n:rule|rules}. Press ctrl+c to stop.",
        "正在用 {n} 条规则监视 {path}，按 ctrl+c 停止。",
    ),
    "watch_reports": (
        "It only reports; add --yes to apply.",
        "现在只报告、不执行；加上 --yes 才会执行。",
    ),
    "watch_skips": (
        "Left out, as watching never trashes by age: {names}.",
        "监视时不会按时间删除文件，因此不运行：{names}。",
    ),
    "put_back": ("{path} stays: you put it back.", "{path} 不动：它是你放回来的。"),
    "quoted_or": ('" or "', "”或“"),  # between values that the message puts in quotes
    "is_extension": ("extension {value}", "扩展名为 {value}"),
    "is_category": ("{value}", "{value}"),
    "is_screenshot": ("screenshots", "截图"),
    "is_starts_with": ('name starts with "{value}"', "名称以“{value}”开头"),
    "is_ends_with": ('name ends with "{value}"', "名称以“{value}”结尾"),
    "is_name_contains": ('name contains "{value}"', "名称包含“{value}”"),
    "is_glob": ("name like {value}", "名称形如 {value}"),
    "is_regex": ("name matches {value}", "名称匹配 {value}"),
    "is_text_contains": ('text contains "{value}"', "内容包含“{value}”"),
    "is_older_than": ("modified over {value} ago", "修改时间早于 {value} 前"),
    "is_newer_than": ("modified in the last {value}", "最近 {value} 内修改"),
    "is_before": ("modified before {value}", "修改时间早于 {value}"),
    "is_since": ("modified since {value}", "{value} 起修改"),
    "is_larger_than": ("larger than {value}", "大于 {value}"),
    "is_smaller_than": ("smaller than {value}", "小于 {value}"),
    "is_in_folder": ("in {value}", "位于 {value}"),
    "is_subfolders": ("including subfolders", "包括子文件夹"),
    "is_unless": ("except ({value})", "排除（{value}）"),
}
