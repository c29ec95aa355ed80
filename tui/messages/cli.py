MESSAGES = {
    "about": (
        "Say how a folder should look, review the plan, and undo it at any time.",
        "说出你想怎么整理文件夹，审阅计划，随时可以撤销。",
    ),
    "commands": ("commands (with none, the app opens)", "命令（不带命令则打开应用）"),
    "help_folder": ("the folder to work in (default: the desktop)", "要整理的文件夹（默认：桌面）"),
    "help_say": (
        "one turn without the screen; repeat it for more",
        "不打开界面说一句话，可重复使用",
    ),
    "help_tidy": ("plan by the rules, then the categories", "先按规则、再按分类生成计划"),
    "help_undo": ("plan to reverse the last operation, or number N", "撤销最近一次或第 N 次操作"),
    "help_redo": ("plan to reverse the last undo", "重做最近一次撤销"),
    "help_history": ("past operations, or where NAME went", "历史操作，或查找 NAME 的去向"),
    "help_recover": ("plan to settle an interrupted operation", "处理被中断的操作"),
    "help_plain": ("chat line by line, for screen readers", "逐行对话，适合读屏软件"),
    "help_watch": ("run the rules on files as they arrive", "对新到的文件执行规则"),
    "help_check": ("check the config, and try the model", "检查配置并测试模型"),
    "help_demo": ("a tour in a temporary folder", "在临时文件夹中演示"),
    "help_clear-cache": ("forget what was read from files", "清除从文件中读取的缓存"),
    "help_completion": ("print a completion script for this shell", "输出该 shell 的补全脚本"),
    "help_yes": ("apply the plan; without it nothing changes", "执行计划；不加则不做任何改动"),
    "help_json": ("print one JSON object", "输出一个 JSON 对象"),
    "help_offline": ("use no network at all", "完全不联网"),
    "help_config": ("use this file in place of your config", "用这个文件代替你的配置"),
    "help_inspect": ("print what is known about each file", "列出每个文件的已知信息"),
    "help_log_file": ("append a diagnostic log to this file", "把诊断日志追加到这个文件"),
    "bad_log_file": ("Cannot write the log to {path} ({why}).", "无法把日志写入 {path}（{why}）。"),
    "help_lang": ("the language of the interface", "界面语言"),
    "help_version": ("print the version", "显示版本"),
    "help_help": ("print this help", "显示此帮助"),
    "stopped": ("Stopped.", "已停止。"),
    "system_error": ("The system refused: {why}.", "系统报错：{why}。"),
    "bad_arguments": ("{why}. See tidy-tui --help.", "{why}。请看 tidy-tui --help。"),
    "line_too_long": (
        "A line of input exceeds the limit of {limit} characters.",
        "输入中有一行超过了 {limit} 个字符的上限。",
    ),
    "undo_number": (
        "{value} is not an operation's number; put DIR before --undo",
        "{value} 不是操作编号；请把文件夹写在 --undo 前面",
    ),
    "needs_command": (
        "--yes and --json go with a command such as --tidy or --say, not the app or --plain.",
        "--yes 和 --json 需要配合 --tidy 或 --say 等命令，不能用于应用界面或 --plain。",
    ),
    "no_terminal": (
        "The app needs a terminal. Use --plain, --say or --tidy here, or ssh -t over SSH.",
        "应用需要终端。这里请改用 --plain、--say 或 --tidy；通过 SSH 请用 ssh -t。",
    ),
    "yes_refused": (
        "{why} So --yes is refused: review the plan in the app or with --plain.",
        "{why}因此不能使用 --yes：请在应用里或用 --plain 审阅计划。",
    ),
    "add_yes": ("Add --yes to apply this.", "加上 --yes 即可执行。"),
    "not_applied": (
        "Nothing was applied, because a turn did not end well.",
        "有一句话没有处理成功，因此没有执行任何改动。",
    ),
    "built_in": ("the built-in understanding", "内置理解"),
    "plain_hello": (
        "{folder}, with {brain}. Say what you want; /help lists commands, and quit leaves.",
        "{folder}，使用 {brain}。请说出你的要求；/help 查看命令，输入“退出”离开。",
    ),
    "plain_help": (
        "Commands: /review, /discard, /undo [N], /redo, /history [NAME], /open PATH,"
        " /recover finish, /recover rollback, /quit. The app has the rest.",
        "命令：/review、/discard、/undo [N]、/redo、/history [名称]、/open 路径、"
        "/recover finish、/recover rollback、/quit。其余功能请使用应用界面。",
    ),
    "plain_recover": (
        "Type /recover finish or /recover rollback.",
        "请输入 /recover finish 或 /recover rollback。",
    ),
    "plain_apply": (
        "Apply? (y, n, or say what to change) ",
        "Apply? 执行吗？（可以 / 不 / 说出要改什么）",
    ),
    "plain_yes_no": ("(y/n) ", "（可以 / 不）"),
    "plain_kept": (
        "Nothing was applied. Say what to change, or use /review or /discard.",
        "没有执行。可以继续修改，或使用 /review、/discard。",
    ),
    "plain_no_plan": ("There is no plan yet. Say what you want.", "还没有计划，请说出你的要求。"),
    "demo_script": ("tidy this|yes|undo|yes", "帮我整理一下这个目录|可以|撤销|可以"),
    "demo_end": (
        "The demo's folder is gone. Try your own: tidy-tui ~/Downloads",
        "演示文件夹已删除。试试你自己的：tidy-tui ~/Downloads",
    ),
    "clash": ("name taken", "重名"),
    "row_move": ("move ", "移动"),
    "row_trash": ("trash", "删除"),
    "row_mkdir": ("new  ", "新建"),
    "row_rmdir": ("rmdir", "移除"),
    "row_keep": ("keep ", "保留"),
    "help_by": (
        "with --tidy: sort by file type or document kind",
        "配合 --tidy：按文件类型或文档种类",
    ),
    "help_csv": ("with --inspect: print CSV", "配合 --inspect：输出 CSV"),
    "needs_option": ("{option} goes with {command}.", "{option} 需要配合 {command} 使用。"),
    "csv_or_json": ("Give --csv or --json, not both.", "--csv 和 --json 只能选一个。"),
    "directory_as_glob": (
        "{value} is a folder; put DIR before --inspect.",
        "{value} 是文件夹；请把它写在 --inspect 前面。",
    ),
    "no_files": ("No file matches.", "没有符合的文件。"),
    "offer_kind": (
        "Several documents have names that say nothing. Add --by kind to read them and file"
        " invoices, contracts and so on separately.",
        "有几份文档从名字看不出内容。加上 --by kind 可以读取它们，把发票、合同等分开存放。",
    ),
}
