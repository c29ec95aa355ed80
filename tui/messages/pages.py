MESSAGES = {
    "help": ("Keys and commands", "按键和命令"),
    "how": (
        "Say what you want. ctrl+r reviews the plan, y applies it, and ctrl+z undoes.",
        "说出你的想法，按 ctrl+r 审阅计划，按 y 执行，按 ctrl+z 撤销。",
    ),
    "marks": (
        "In the tree:  → moved  ~ renamed  + new  ✗ trashed  = stays  • marked",
        "文件列表中：→ 移动  ~ 改名  + 新建  ✗ 删除  = 不动  • 已选",
    ),
    "commands": ("Commands", "命令"),
    "find": ("Find", "查找"),
    "no_choice": ("Nothing matches. Try another word.", "没有匹配的项，换个词试试。"),
    "save_rule": ("Add this rule to your config?", "把这条规则加入配置吗？"),
    "rules": ("Rules, in the order that they are tried", "规则（按尝试顺序）"),
    "no_history": (
        "Nothing has been changed here yet. Each plan that you apply is listed, and can be undone.",
        "这里还没有操作记录。执行过的计划都会列在这里，并且可以撤销。",
    ),
    "never_moved": (
        "Nothing of that name was moved. Esc lists the operations.",
        "没有移动过这个名称的文件。按 esc 查看全部操作。",
    ),
    "operation": ("Operation {n}", "第 {n} 次操作"),
    "back": ("back where it was", "已回到原处"),
    "restored": ("restored from the trash", "已从回收站恢复"),
    "no_files": ("It moved no file. Esc goes back.", "这次操作没有移动文件。按 esc 返回。"),
    "no_trash": (
        "The trash is empty. What you delete waits here until you empty it.",
        "回收站是空的。删除的内容会先放在这里，直到你清空。",
    ),
    "for_good": (
        "This deletes {what} for good. It cannot be undone.",
        "将永久删除 {what}，无法撤销。",
    ),
    "type_empty": ('Type "empty" to confirm', "输入“清空”以确认"),
    "not_emptied": (
        "That is not the word, so nothing was deleted.",
        "输入不符，没有删除任何内容。",
    ),
    "trash_changed": (
        "More was trashed meanwhile, so nothing was deleted. Look at the list again.",
        "回收站里刚刚多了内容，因此没有删除。请重新查看列表。",
    ),
    "emptying": ("Emptying the trash", "正在清空回收站"),
    "emptied": ("The trash was emptied: {what}.", "已清空回收站：{what}。"),
    "tasks": ("Tasks · {n} to do", "任务 · {n} 项待完成"),
    "no_tasks": (
        'No tasks. Try "remind me to call the bank tomorrow".',
        "还没有任务。试试“提醒我明天给银行打电话”。",
    ),
    "more_tasks": ('… "list my tasks" shows them all', "… 输入“我有哪些任务”查看全部"),
    "no_editor": (
        "No editor could be started. Set EDITOR, or edit {file} and then type /rules to reload.",
        "无法启动编辑器。请设置 EDITOR，或自行编辑 {file} 后输入 /rules 重新载入。",
    ),
    "reloaded": ("The config was reloaded.", "已重新载入配置。"),
    "not_reloaded": (
        "The old config stays in use. /config opens the file again.",
        "仍在使用原来的配置。可以用 /config 继续修改。",
    ),
    "unsaved": ("not saved", "未保存"),
    "leave_unsaved": (
        "s saves these changes. Esc again drops them.",
        "按 s 保存修改；再按一次 esc 则放弃。",
    ),
    "not_set": ("not set", "未设置"),
    "built_in": ("No model: the built-in understanding", "不用模型：内置理解"),
    "other": ("Another OpenAI-compatible server", "其他兼容 OpenAI 的服务"),
    "variable_unset": ("{name} (not in the environment)", "{name}（环境中没有这个变量）"),
    "row_provider": ("Provider", "服务商"),
    "row_base_url": ("Address", "地址"),
    "row_api_key": ("Key", "密钥"),
    "row_api_key_env": ("or its variable", "或环境变量"),
    "row_model": ("Model", "模型"),
    "row_send_contents": ("File contents", "文件内容"),
    "contents_ask": ("ask before sending", "发送前询问"),
    "contents_never": ("never sent", "从不发送"),
    "contents_always": ("sent when needed", "需要时直接发送"),
    "about_provider": (
        "With no model, nothing about your files is sent. A model gets names, sizes and dates.",
        "不用模型时，不会发送任何文件信息。使用模型时，会发送名称、大小和日期。",
    ),
    "about_base_url": (
        "Such as http://localhost:11434/v1. Another host clears the key.",
        "例如 http://localhost:11434/v1。更换主机会清除密钥。",
    ),
    "about_api_key": (
        "Saved in your config, which only you can read. Local servers need none.",
        "保存在只有你能读取的配置文件里。本地服务不需要密钥。",
    ),
    "about_api_key_env": (
        "The name of an environment variable that holds the key, so that it is not saved.",
        "存放密钥的环境变量名，这样密钥就不会写入文件。",
    ),
    "about_model": (
        "Enter asks the server for its list. The model has to be able to call tools.",
        "按 enter 向服务器获取列表。模型需要支持工具调用。",
    ),
    "about_send_contents": (
        "Whether the model may read inside files. Keys and password stores never go.",
        "是否允许模型读取文件内容。密钥和密码库永远不会发送。",
    ),
    "bad_address": (
        "An address starts with http:// or https://.",
        "地址需要以 http:// 或 https:// 开头。",
    ),
    "connecting": ("Asking the server", "正在连接服务器"),
    "type_name": (
        "The server gave no list. Type the model's name.",
        "服务器没有提供列表，请直接输入模型名称。",
    ),
    "needs_model": ("Choose a model first.", "请先选择模型。"),
    "model_saved": ("Saved. Now using: {name}.", "已保存。正在使用：{name}。"),
    "saved_offline": (
        "Saved. With --offline, this run still uses no model.",
        "已保存。由于指定了 --offline，本次运行仍不使用模型。",
    ),
}
