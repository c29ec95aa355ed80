MESSAGES = {
    "reason_undo": ("undo operation {n}", "撤销第 {n} 次操作"),
    "reason_redo": ("redo", "重做"),
    "reason_restore": ("restored from the trash", "从回收站恢复"),
    "reason_rollback": ("roll back operation {n}", "回滚第 {n} 次操作"),
    "reason_finish": ("finish operation {n}", "继续完成第 {n} 次操作"),
    "gone": ("no longer there", "已不存在"),
    "changed_since": (
        "it has been changed or replaced since, so it is not trashed again",
        "它后来被修改或替换过，不再放入回收站",
    ),
    "no_home": ("the folder that it belongs in is not there", "它该去的文件夹不存在"),
    "nothing_to_undo": ("There is nothing to undo.", "没有可以撤销的操作。"),
    "nothing_to_redo": ("There is nothing to redo.", "没有可以重做的操作。"),
    "nothing_to_recover": ("No operation was interrupted.", "没有被中断的操作。"),
    "no_operation": (
        "There is no operation {n}. The history lists their numbers.",
        "没有第 {n} 次操作。历史记录里列有编号。",
    ),
    "empty": ("Nothing has been changed in this folder yet.", "这个文件夹还没有任何操作记录。"),
    "interrupted": (
        'Operation {n} ("{request}") was interrupted. You can finish it or roll it back.',
        "第 {n} 次操作（“{request}”）被中断了。可以继续完成，也可以回滚。",
    ),
    "state_running": ("running", "进行中"),
    "state_open": ("interrupted", "已中断"),
    "state_rolled back": ("rolled back", "已回滚"),
    "state_undone": ("undone", "已撤销"),
    "state_partly": ("partly undone", "部分撤销"),
    "state_emptied": ("emptied from the trash", "已从回收站清空"),
    "reading": ("Reading the history", "正在读取历史记录"),
    "emptied": ("trashed, and no longer in the trash", "进过回收站，现已清空"),
    "unmounted": ("{path} is not there; mount its disk", "找不到 {path}，请挂载磁盘"),
    "place_missing": (
        "Operation {n} needs {path}, which is not there. Mount its disk, or undo an earlier"
        " operation by its number.",
        "第 {n} 次操作需要 {path}，但找不到它。请挂载磁盘，或按编号撤销更早的操作。",
    ),
    "already_undone": ("Operation {n} has been undone already.", "第 {n} 次操作已经撤销过了。"),
    "all_emptied": (
        "What operation {n} trashed is gone for good: the trash has been emptied.",
        "回收站已清空，第 {n} 次操作删除的内容无法恢复。",
    ),
}
