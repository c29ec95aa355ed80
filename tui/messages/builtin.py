_TRY = (
    'Try "tidy this", "move PDFs to Papers" or "help".',
    "可以试试“整理一下”“把PDF移到论文”或“帮助”。",
)

MESSAGES = {
    "out_or_trash": (
        'From the plan, or to the trash? Say "leave …" or "trash …".',
        "是从计划里去掉，还是放进回收站？请说“……别动”或“删除……”。",
    ),
    "not_understood": (
        f"I did not understand that, so nothing is staged. {_TRY[0]}",
        f"我没听懂，所以没有改动计划。{_TRY[1]}",
    ),
    "unknown": (
        'I do not know what "{words}" means here, so nothing is staged. Put names in quotes. '
        + _TRY[0],
        f"我不明白这里的“{{words}}”是什么意思，所以没有改动计划。名称可以加上引号。{_TRY[1]}",
    ),
    "both_or_last": (
        "I cannot tell which files go with which action. Say each in a sentence of its own.",
        "我分不清哪些文件该怎么处理。请每件事单独说一句。",
    ),
    "other_drive": (
        "I only move files within the open folder, or to a place in your settings."
        ' "{name}" is neither.',
        "我只能在当前文件夹里移动文件，或移到设置里写好的位置，“{name}”都不是。",
    ),
    "structure": (
        'I cannot do "{words}" for files from several folders: they would all go into one, so'
        " nothing is staged. Move the folders themselves, or one folder's files at a time.",
        "来自多个文件夹的文件会被放到一起，做不到“{words}”，所以没有改动计划。"
        "请直接移动文件夹，或一次只移动一个文件夹里的文件。",
    ),
    "automatic": (
        'I cannot do "{words}" from a message, which covers only the files that are here now.'
        ' For new files, say "remember that" to save a rule, and run tidy-tui --watch.',
        "一句话只处理现有的文件，做不到“{words}”。"
        "要处理以后的新文件，请说“以后都这样”保存规则，再运行 tidy-tui --watch。",
    ),
    "versions": (
        "I cannot tell which files are versions of the same thing. Name those to delete, or give"
        ' an age, as in "installers older than 3 months".',
        "我分不出哪些文件是同一个东西的不同版本。请说出要删的文件，或给个时间，例如“3个月前的安装包”。",
    ),
    "sets": (
        "A RAW file and its JPEG always stay together, so I cannot separate them.",
        "RAW 文件和对应的 JPEG 总是放在一起，不能分开。",
    ),
    "too_long": (
        "That is too long for me. Ask for one thing at a time, in under {limit} characters.",
        "这句话太长了。请一次说一件事，不超过 {limit} 个字符。",
    ),
    "which": (
        'Which files? Name them, or say something like "the PDFs" or "everything".',
        "是哪些文件？请说出文件名，或者“PDF”“所有文件”之类。",
    ),
    "where": ("Into which folder?", "放到哪个文件夹？"),
    "folder_name": ("What should the folder be called?", "文件夹叫什么名字？"),
    "new_name": ("What should the new name be?", "要改成什么名字？"),
    "which_folders": (
        'Name the folders, as in "merge Scans into Papers" or "flatten Old".',
        "请说出文件夹名，例如“把扫描件合并到资料”或“展开 Old”。",
    ),
    "what_to_do": (
        "What should I do with them: move, sort, rename, trash or list?",
        "要怎么处理它们：移动、整理、改名、删除，还是列出来？",
    ),
    "how_old": (
        'How old is "{words}"? Say, for example, "30 days".',
        "“{words}”是指多久以前？例如“30天”。",
    ),
    "how_new": (
        'How recent is "{words}"? Say, for example, "7 days".',
        "“{words}”是指多久以内？例如“7天”。",
    ),
    "how_large": (
        'How large is "{words}"? Say, for example, "100 MB".',
        "“{words}”是指超过多大？例如“100MB”。",
    ),
    "how_small": (
        'How small is "{words}"? Say, for example, "10 KB".',
        "“{words}”是指小于多大？例如“10KB”。",
    ),
    "how_many": (
        'How many? Say, for example, "the 5 largest files".',
        "要几个？例如“最大的5个文件”。",
    ),
    "how_judged": (
        'I cannot judge which files are "{words}". Which do you mean: by kind, name, age or size?',
        "我判断不了哪些文件算“{words}”。请按类型、名称、时间或大小来说。",
    ),
    "two_conditions": (
        "I could not apply both conditions at once, so nothing is staged. Name the files.",
        "这两个条件我没法同时用上，所以没有改动计划。请直接说出是哪些文件。",
    ),
    "needs_contents": (
        "I must read the documents before I can count or rank them, so nothing is staged."
        ' List them first, then name the files or say "those".',
        "要先读过文档才能计数或排序，所以没有改动计划。请先列出它们，再说出文件名或“这些”。",
    ),
    "kind_timestamp": (
        "Documents of a kind are picked by issue date, not by when the file changed, so nothing"
        ' is staged. Say, for example, "invoices from last month".',
        "按文档类型选择时，日期是指开具日期，而不是文件的修改时间，所以没有改动计划。例如“上个月的发票”。",
    ),
    "trash_by_kind": (
        '"{words}" could cover more documents than you mean, so nothing is staged.'
        ' List them first, then say "trash those".',
        "“{words}”可能包括你不想删的文档，所以没有改动计划。请先列出它们，再说“删除这些”。",
    ),
    "bad_exception": (
        "I could not follow that exception, so nothing is staged. Name the files to leave.",
        "我没看懂要排除什么，所以没有改动计划。请直接说出要留下的文件。",
    ),
    "one_destination": (
        'Give one folder for each kind of file, as in "PDFs to Papers, photos to Pictures".',
        "每类文件请只给一个文件夹，例如“PDF放到论文，照片放到相册”。",
    ),
    "one_way": (
        "I can sort by type, kind, extension, year, month, day, size or topic. Pick one.",
        "可以按类型、文档类型、扩展名、年、月、日、大小或主题整理，请选一种。",
    ),
    "only_back": (
        "An undo puts files back where they were. Undo first, then move them.",
        "撤销只能把文件放回原处。请先撤销，再移动。",
    ),
    "one_at_a_time": ("Undo one kind of file at a time.", "请一次撤销一类文件。"),
    "many_to_one_name": (
        'That is not exactly one file. Name one, or number them: "{name} {{counter}}".',
        "符合的文件不是正好一个。请指明一个，或者加上编号：“{name} {{counter}}”。",
    ),
    "duplicates_only_trash": (
        "I can list duplicates or send the extra copies to the trash, but not move them.",
        "重复文件可以列出来，或把多余的副本放进回收站，但不能移到别处。",
    ),
    "contradiction": (
        "You asked me both to delete and not to, so nothing is staged.",
        "你既说了要删除又说了不要删，所以没有改动计划。",
    ),
    "cannot": (
        "I cannot do that. I move, sort, rename and trash files, and never change their contents.",
        "这个我做不了。我只能移动、整理、重命名和删除文件，不会改动文件内容。",
    ),
    "purge": (
        "I only send files to the trash. To delete them for good, type /trash in the app, then E.",
        "我只会把文件放进回收站。要永久删除，请在界面里输入 /trash，再按 E。",
    ),
    "elsewhere": (
        "{path} is not in the open folder, so nothing is staged. To work there: /open {path}",
        "{path} 不在当前文件夹里，所以没有改动计划。要整理它，请输入 /open {path}",
    ),
    "only_asked": (
        "That was a question, so nothing is staged. Say it as a request to see the plan: nothing"
        " changes until you approve, and you can undo it afterwards.",
        "这是个问题，所以没有改动计划。直接说出要求就能看到计划：你确认之前不会动任何文件，之后也可以撤销。",
    ),
    "taken_back": (
        "I took the last request out of the plan. Nothing had moved.",
        "已从计划中撤回上一条要求，文件都还没动过。",
    ),
    "aside": ('I passed over "{words}".', "“{words}”这部分我略过了。"),
    "aside_matters": (
        'I cannot tell whether "{words}" changes the request, so nothing is staged.'
        ' Say "yes" to leave those words out, or say it another way.',
        "我拿不准“{words}”会不会改变你的要求，所以没有改动计划。不用管这句就说“好的”，否则请换个说法。",
    ),
    "miscount": (
        "You said {said}, but {n} {n:file fits|files fit}. Which do you mean?",
        "你说的是 {said} 个，但符合的有 {n} 个。是哪些文件？",
    ),
    "folder_or_kind": (
        'Do you mean the folder or that kind of file? Say "the {name} folder" or "{name} files".',
        "是指这个文件夹，还是这类文件？请说“{name}文件夹”或“{name}文件”。",
    ),
    "nothing_asked": ("All right. The plan is unchanged.", "好的，计划没有变动。"),
    "hello": (f"Hello. {_TRY[0]}", f"你好！{_TRY[1]}"),
    "thanks": ("You are welcome.", "不客气。"),
    "yes": (
        "A message never applies a plan: review it (ctrl+r), or add --yes to the command.",
        "消息不会执行计划：请先查看计划（ctrl+r），或在命令后加上 --yes。",
    ),
    "nothing_pending": (
        f"Nothing is waiting for a yes. {_TRY[0]}",
        f"现在没有需要确认的计划。{_TRY[1]}",
    ),
    "no": ("All right. What would you like instead?", "好的。你想怎么做？"),
    "help": (
        "Say what you want. You see the plan first, and can undo it afterwards.\n"
        "  tidy this · sort photos by month · put these into the folders I already have\n"
        "  move PDFs older than 3 months to Archive · trash installers · remove duplicates\n"
        "  rename notes.txt to ideas.txt · replace spaces with underscores\n"
        "  put my invoices into Taxes by year · rename them to date, company and amount\n"
        "  add them up · export them as CSV · sort by kind · search for warranty\n"
        "  leave the videos · never mind · remember that · undo\n"
        "  what is taking up the space? · where did my contract go?\n"
        "  remind me to call the bank tomorrow · note: … · 12 * 8 · weather in Oslo",
        "直接说你想做什么。我会先给出计划，执行后也可以撤销。\n"
        "  整理一下 · 按月份整理照片 · 放到已有的文件夹里\n"
        "  把大于100MB的视频移到大文件 · 删除安装包 · 删除重复文件\n"
        "  把 notes.txt 改名为 ideas.txt · 照片文件名前面加上日期\n"
        "  把发票按年份放到 税务 · 把它们改名为 日期 公司 金额\n"
        "  一共多少钱 · 导出成表格 · 按文档类型整理 · 搜索 保修\n"
        "  图片别动了 · 算了 · 以后都这样 · 撤销\n"
        "  什么最占空间 · 我的合同被你放哪了\n"
        "  提醒我明天交作业 · 记一下：… · 计算 12 * 8 · 广州天气",
    ),
    "task_title": (
        'What is the task? Say it whole, as in "remind me to call the bank tomorrow".',
        "任务内容是什么？请说完整，例如“提醒我明天交作业”。",
    ),
    "note_text": ('What should I note? Say "note: …".', "要记什么？请说“记一下：…”。"),
    "which_task": (
        'Which task? Give its number, as in "finish task 2".',
        "是哪个任务？请说出编号，例如“完成第2个任务”。",
    ),
    "which_city": ("For which city?", "要查哪个城市的天气？"),
    "try_tidy": ("tidy this", "帮我整理一下"),
    "try_existing": ("put these into the folders I already have", "放到已有的文件夹里"),
    "try_installers": ("trash installers older than 30 days", "删除30天前的安装包"),
    "try_duplicates": ("are there any duplicates?", "有没有重复文件"),
    "try_paperwork": ("sort my paperwork", "按文档类型整理"),
    "try_photos": ("sort photos by month", "按月份整理照片"),
    "try_space": ("what is taking up the space?", "什么最占空间"),
    "try_task": ("remind me to back up tomorrow", "提醒我明天备份"),
    "try_help": ("help", "帮助"),
    "screenshots": ("Screenshots", "截图"),
    "archive": ("Archive", "归档"),
    "minute": ("{n} {n:minute|minutes}", "{n}分钟"),
    "hour": ("{n} {n:hour|hours}", "{n}小时"),
    "day": ("{n} {n:day|days}", "{n}天"),
    "week": ("{n} {n:week|weeks}", "{n}周"),
    "month": ("{n} {n:month|months}", "{n}个月"),
    "year": ("{n} {n:year|years}", "{n}年"),
}
