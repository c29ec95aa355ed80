MESSAGES = {
    "unreadable": (
        "Cannot read the config file {file} ({why}). Check its path and permissions.",
        "无法读取配置文件 {file}（{why}）。请检查路径和权限。",
    ),
    "not_utf8": (
        "{file} is not UTF-8 text. Save it again with the encoding UTF-8.",
        "{file} 不是 UTF-8 文本。请用 UTF-8 编码重新保存。",
    ),
    "not_regular_file": (
        "{file} is not a regular file. A config cannot be a directory, a pipe or a device.",
        "{file} 不是普通文件。配置不能是目录、管道或设备。",
    ),
    "too_large": (
        "{file} exceeds the limit of {limit} characters for a config.",
        "{file} 超过了配置文件 {limit} 个字符的上限。",
    ),
    "too_deep": (
        "{file} nests tables or lists more than {limit} levels deep.",
        "{file} 中的表或列表嵌套超过 {limit} 层。",
    ),
    "integer_too_large": (
        "{file} has an integer that exceeds the limit of {limit}.",
        "{file} 中有整数超过了上限 {limit}。",
    ),
    "ignore_too_long": (
        "{file}: ignore has a pattern that exceeds the limit of {limit} characters.",
        "{file}：ignore 中有模式超过了 {limit} 个字符的上限。",
    ),
    "not_toml": (
        "{file} is not valid TOML: {why}. Fix that line and try again.",
        "{file} 不是有效的 TOML：{why}。请修正该行后重试。",
    ),
    "unknown_key": (
        "{file}: there is no key {key}. Did you mean {nearest}?",
        "{file}：没有 {key} 这个键。是不是想写 {nearest}？",
    ),
    "not_a_choice": ("{file}: {key} must be one of {choices}.", "{file}：{key} 只能是 {choices}。"),
    "needs_str": ("{file}: {key} must be text in quotes.", "{file}：{key} 必须是带引号的文本。"),
    "needs_int": (
        "{file}: {key} must be a whole number above 0.",
        "{file}：{key} 必须是大于 0 的整数。",
    ),
    "needs_list": (
        '{file}: {key} must be a list of texts, such as ["a", "b"].',
        '{file}：{key} 必须是文本列表，例如 ["a", "b"]。',
    ),
    "needs_dict": (
        "{file}: {key} must be a table, written as [{key}].",
        "{file}：{key} 必须是表，写作 [{key}]。",
    ),
    "not_url": (
        "{file}: {key} must start with http:// or https://.",
        "{file}：{key} 必须以 http:// 或 https:// 开头。",
    ),
    "no_model": (
        "{file}: api.base_url is set, so api.model is needed too.",
        "{file}：设置了 api.base_url，还需要设置 api.model。",
    ),
    "body_not_json": (
        "{file}: api.body has a date, a time, inf or nan, which JSON lacks. Put it in quotes.",
        "{file}：api.body 中有 JSON 不支持的日期、时间、inf 或 nan。请给它加上引号。",
    ),
    "relative_place": (
        "{file}: {key} must be a full path, starting with / or ~.",
        "{file}：{key} 必须是完整路径，以 / 或 ~ 开头。",
    ),
    "rule_exists": (
        "{file} has a rule named {name} already. Choose another name.",
        "{file} 中已有名为 {name} 的规则，请换个名字。",
    ),
    "cannot_edit": (
        "{file} is laid out in a way that I cannot change safely, so it is as it was. Edit it"
        " with /config.",
        "无法安全地修改 {file}，文件未作改动。请用 /config 手动编辑。",
    ),
    "unwritable": (
        "Cannot write {file} ({why}). Check its permissions.",
        "无法写入 {file}（{why}）。请检查权限。",
    ),
    "bad_rule": ("{file}, rules.{name}: {why}", "{file}，rules.{name}：{why}"),
    "bad_category": (
        "{file}: the category {name} cannot be a folder name. Rename it.",
        "{file}：分类 {name} 不能用作文件夹名，请改名。",
    ),
    "two_categories": (
        "{file}: {extension} is in both categories.{first} and categories.{second}. Keep one.",
        "{file}：categories.{first} 和 categories.{second} 都有 {extension}，请删去一处。",
    ),
    "bad_ignore": (
        "{file}: ignore has a pattern that cannot be read ({why}).",
        "{file}：ignore 中有无法识别的模式（{why}）。",
    ),
    "bad_kind": (
        "{file}: the kind {name} cannot be a folder name.",
        "{file}：种类 {name} 不能用作文件夹名。",
    ),
}
