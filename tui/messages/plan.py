MESSAGES = {
    "comma": (", ", "，"),
    "scanning": ("Looking through folders", "正在查看文件夹"),
    "too_many": (
        "There are more than {limit} items here. Name a smaller folder.",
        "这里的项目超过 {limit} 个，请指定小一些的文件夹。",
    ),
    "too_deep": (
        "Folders nest more than {limit} deep under {path}. Name a folder that avoids it.",
        "{path} 下的文件夹超过 {limit} 层，请指定不包含它的文件夹。",
    ),
    "bad_name": (
        '"{name}" cannot be a name: it is empty, starts with a dot, or has a slash or a control.',
        "“{name}”不能用作名称：不能为空、以点开头，或含有斜杠和控制字符。",
    ),
    "long_name": (
        '"{name}…" is too long for a name: the limit is 255 bytes.',
        "“{name}…”太长了：名称最多 255 字节。",
    ),
    "no_category": (
        "There is no category {name}. Did you mean {nearest}? The categories are {all}.",
        "没有 {name} 这个分类。是不是 {nearest}？现有分类：{all}。",
    ),
    "no_folder": ("There is no folder {path} here.", "这里没有 {path} 这个文件夹。"),
    "closed_folder": ("{path} cannot be entered: {why}.", "不能进入 {path}：{why}。"),
    "outside": (
        "{path} is outside this folder. To work there, use /open {path}; to send files there,"
        " add it to [places] with /config.",
        "{path} 不在当前文件夹里。要整理它，请用 /open {path}；要把文件放过去，"
        "请用 /config 把它加到 [places]。",
    ),
    "not_mounted": (
        "{path} is not there, or is an empty mount point. Mount its disk (or, if it is a plain"
        " folder, create it with something in it), then ask again.",
        "找不到 {path}，或它只是空的挂载点。请先挂载磁盘"
        "（若是普通文件夹，请创建它并放入任意内容），然后再试。",
    ),
    "is_root": (
        "The open folder itself cannot be moved or trashed. Name what is in it.",
        "不能移动或删除当前文件夹本身，请指定里面的内容。",
    ),
    "into_itself": ("{path} cannot go inside itself.", "{path} 不能放进它自己里面。"),
    "in_trashed_folder": ("its new folder goes to the trash", "它的目标文件夹要进回收站"),
    "last_copy": ("the other copy is going, so this one stays", "另一份会被删除，所以保留这一份"),
    "name_taken": ("{name} is taken", "{name} 已存在"),
    "rigid_clash": (
        "its name is taken there, and renaming would break it",
        "目标位置已有同名文件，改名会损坏它",
    ),
    "rigid_rename": ("renaming would break it", "改名会损坏它"),
    "breaks_link": ("breaks the link {path}", "会使链接 {path} 失效"),
    "changed_since": ("changed or gone since it was planned", "计划之后已被修改或删除"),
    "lacks_field": ("has no {field}", "没有 {field} 信息"),
    "by_rule": ("rule {name}", "规则 {name}"),
    "by_type": ("by type", "按类型"),
    "edited": ("your edit", "手动修改"),
    "holds_held": ("holds something that stays: {why}", "里面有不能动的内容：{why}"),
    "takes_unread": (
        "not all of it can be read, so it may hold more than is counted",
        "有部分内容无法读取，实际可能比统计的多",
    ),
    "takes_held": ("takes with it what would stay: {why}", "会连带本该不动的内容：{why}"),
    "windows_name": (
        'Windows does not allow the name "{name}".',
        "Windows 不允许“{name}”这个名称。",
    ),
}
