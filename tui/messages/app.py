MESSAGES = {
    "too_many_digits": (
        "A number can have at most {limit} digits.",
        "数字最多只能有 {limit} 位。",
    ),
    "empty_folder": (
        "The folder argument is empty. Name one, as in: tidy-tui ~/Downloads",
        "文件夹参数是空的。请指定一个，例如：tidy-tui ~/Downloads",
    ),
    "no_folder": (
        "There is no desktop folder here, so name one, as in: tidy-tui ~/Downloads",
        "这里没有桌面文件夹，请指定一个，例如：tidy-tui ~/Downloads",
    ),
    "missing_folder": ("{path} does not exist. Check the path.", "{path} 不存在，请检查路径。"),
    "not_a_folder": (
        "{path} is a file. Give the folder that holds it.",
        "{path} 是一个文件。请指定它所在的文件夹。",
    ),
    "root_folder": (
        "{path} is the whole disk. Give a folder on it, such as ~/Downloads.",
        "{path} 是整个磁盘。请指定其中的文件夹，例如 ~/Downloads。",
    ),
    "unreadable_folder": (
        "You may not read {path}. Change its permissions, or give another folder.",
        "没有读取 {path} 的权限。请修改权限，或换一个文件夹。",
    ),
    "is_home": (
        "Careful: this is your home folder, and programs expect its files to stay put.",
        "注意：这是你的主目录，很多程序依赖这里的文件位置。",
    ),
    "is_project": (
        "Careful: this folder is a project, and moving its files may break it.",
        "注意：这个文件夹是一个项目，移动其中的文件可能会弄坏它。",
    ),
    "plan_changed": (
        "The plan changed after it was shown, so nothing was applied. Review it again.",
        "计划在显示之后有变动，因此没有执行。请重新审阅。",
    ),
}
