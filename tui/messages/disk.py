MESSAGES = {
    "applying": ("Applying", "正在执行"),
    "busy": (
        "Another tidy-tui is changing this folder. Wait for it to finish, then try again.",
        "另一个 tidy-tui 正在修改这个文件夹。请等它结束后再试。",
    ),
    "interrupted": (
        "Operation {n} was interrupted. Settle it first with --recover finish or"
        " --recover rollback (/recover in the app).",
        "第 {n} 次操作被中断了。请先用 --recover finish 或 --recover rollback 处理"
        "（应用内用 /recover）。",
    ),
    "already_recovered": ("That operation has been settled already.", "那次操作已经处理过了。"),
    "newer_store": (
        "{file} was written by a newer tidy-tui, and is left as it is. Upgrade to use it.",
        "{file} 由更新版本的 tidy-tui 写入，未作改动。请升级后再使用。",
    ),
    "damaged_store": (
        "{file} is damaged, and is left as it is. Move it aside to start a new one.",
        "{file} 已损坏，未作改动。把它移走即可重新开始。",
    ),
    "store_failed": (
        "Cannot use {file} ({why}). Check its disk's free space and permissions.",
        "无法使用 {file}（{why}）。请检查磁盘空间和权限。",
    ),
    "purge_failed": ("The trash could not be emptied: {why}.", "无法清空回收站：{why}。"),
    "vanished": ("it or its folder is no longer there", "它或它的文件夹已不存在"),
    "changed": ("it changed after the plan was made", "计划之后它被修改了"),
    "target_appeared": ("something else has taken that name", "目标名称已被占用"),
    "not_empty": ("the folder is not empty", "文件夹不是空的"),
    "no_permission": ("permission denied", "没有权限"),
    "read_only": ("the disk is read-only", "磁盘是只读的"),
    "full": ("the disk is full", "磁盘已满"),
    "not_a_copy": ("it no longer equals the copy that stays", "它和保留的那份已不相同"),
    "needs_failed_step": ("it needed a change that failed", "它依赖的改动失败了"),
    "not_emptied": ("something that should have left is still in it", "里面还有本该移走的内容"),
    "through_link": ("a folder on its path has become a link", "路径上的文件夹变成了链接"),
    "deleting": ("Deleting", "正在删除"),
    "copying": ("Copying", "正在复制"),
    "io_error": ("the disk reported an I/O error", "磁盘读写出错"),
    "in_use": ("it is in use, or a disk is mounted on it", "它正被占用，或上面挂载着磁盘"),
    "refused_name": ("that disk does not allow the name", "目标磁盘不接受这个名称"),
    "unreadable": ("it cannot be read", "无法读取"),
    "gained": ("what is in it changed after the plan was made", "计划之后里面的内容有变动"),
    "set_failed": ("it stays with a file that failed: {why}", "同组的文件失败了，它也不动：{why}"),
    "set_split": (
        "it moved, but a file that belongs with it did not",
        "它已移动，但同组的另一个文件没能移动",
    ),
    "remains": (
        "it was copied, but part of the original could not be removed and is in {name}",
        "已复制完成，但原件有一部分删不掉，留在 {name}",
    ),
    "bad_copy": ("the copy did not read back the same", "副本校验不一致"),
    "no_room": (
        "it needs {size}, and that disk has {free} free",
        "需要 {size}，目标磁盘只剩 {free}",
    ),
    "placeholder": (
        "{name} is stored only in the cloud; download it first",
        "{name} 只存在云端，请先下载",
    ),
    "special": (
        "{name} is a pipe, socket or device, which cannot be copied",
        "{name} 是管道、套接字或设备，无法复制",
    ),
    "contains_mount": (
        "a disk or another folder is mounted in it; unmount that first",
        "里面挂载着磁盘或其他文件夹，请先卸载",
    ),
    "holds_a_disk": (
        "a disk or another folder is mounted at {path}",
        "{path} 上挂载着磁盘或其他文件夹",
    ),
    "cannot_lock": (
        "Cannot lock {path} ({why}), so nothing was changed. Check that it is still there.",
        "无法锁定 {path}（{why}），没有做任何改动。请确认它还在。",
    ),
    "cannot_settle": (
        "Recovery cannot use {path} ({why}). Check its disk and permissions, then try again.",
        "恢复时无法使用 {path}（{why}）。请检查磁盘和权限后再试。",
    ),
    "history_moved_on": (
        "Another tidy-tui changed this folder after the plan was made, so nothing was applied."
        " Ask again.",
        "计划之后另一个 tidy-tui 修改了这个文件夹，因此没有执行。请重新发起。",
    ),
    "unrecorded": (
        "Operation {n} could not be completed and recorded: {why}. Files may have moved, and none"
        " is lost. Then run --recover finish or --recover rollback (/recover in the app).",
        "第 {n} 次操作没能完成并记录：{why}。文件可能已移动，但不会丢失。"
        "解决后请用 --recover finish 或 --recover rollback（应用内用 /recover）。",
    ),
}
