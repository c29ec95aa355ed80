MESSAGES = {
    "bad_key": (
        "{host} did not accept the key. Give a valid one with /model, or in api.api_key_env.",
        "{host} 不接受这个密钥。请用 /model 或 api.api_key_env 提供有效的密钥。",
    ),
    "no_key": (
        "The variable {variable} is not set. Export the key in it, or give the key with /model.",
        "环境变量 {variable} 未设置。请把密钥导出到这个变量，或用 /model 填写密钥。",
    ),
    "not_a_variable": (
        "api.api_key_env names no variable that is set. The key itself belongs in api.api_key.",
        "api.api_key_env 不是已设置的环境变量名。密钥本身应写在 api.api_key 里。",
    ),
    "odd_key": (
        "The key or a header has a character that HTTP cannot carry. Paste it again.",
        "密钥或请求头里有 HTTP 无法传送的字符，请重新粘贴。",
    ),
    "forbidden": (
        "{host} denied access{said}. Check that the key may use {model}, from this region.",
        "{host} 拒绝访问{said}。请确认这个密钥在当前地区可以使用 {model}。",
    ),
    "no_balance": (
        "The account at {host} has no balance{said}. Top it up, or choose another with /model.",
        "{host} 的账户余额不足{said}。请充值，或用 /model 换一家。",
    ),
    "no_model": (
        "{host} has no model {model}. Choose one from its list with /model, or fix api.model.",
        "{host} 没有 {model} 这个模型。请用 /model 从列表里选，或修改 api.model。",
    ),
    "no_tools": (
        "{model} does not call tools{said}. Choose a model that does with /model; llama.cpp needs "
        "--jinja, and vLLM --enable-auto-tool-choice.",
        "{model} 不会调用工具{said}。请用 /model 换一个支持工具的模型；llama.cpp 需要 --jinja，"
        "vLLM 需要 --enable-auto-tool-choice。",
    ),
    "no_endpoint": (
        "{host} has nothing at that address{said}. Check api.base_url, which often ends in /v1, "
        "and api.model.",
        "{host} 上没有这个地址{said}。请检查 api.base_url（通常以 /v1 结尾）和 api.model。",
    ),
    "not_an_api": (
        "{host} did not answer as an OpenAI-compatible API. Check api.base_url, which often ends "
        "in /v1.",
        "{host} 的回应不像 OpenAI 兼容接口。请检查 api.base_url（通常以 /v1 结尾）。",
    ),
    "bad_address": (
        "api.base_url is not an address such as https://api.deepseek.com. Fix it with /model.",
        "api.base_url 不是有效的地址（例如 https://api.deepseek.com）。请用 /model 修改。",
    ),
    "redirected": (
        "{host} redirects elsewhere{said}, and your key and file names do not follow. If you "
        "trust the new address, put it in api.base_url.",
        "{host} 要求跳转到别处{said}，密钥和文件名不会跟着发过去。如果你信任新地址，"
        "请把它写进 api.base_url。",
    ),
    "no_connection": (
        "Cannot reach {host}{said}. Check the network and api.base_url, or start with --offline.",
        "连不上 {host}{said}。请检查网络和 api.base_url，或用 --offline 启动。",
    ),
    "no_local_server": (
        "Nothing answers at {host}. Start the model's server, fix api.base_url, or start with "
        "--offline.",
        "{host} 没有响应。请先启动模型服务，或修改 api.base_url，或用 --offline 启动。",
    ),
    "bad_proxy": (
        "HTTPS_PROXY or ALL_PROXY is not an http:// or socks5:// address. Fix or unset it.",
        "HTTPS_PROXY 或 ALL_PROXY 不是 http:// 或 socks5:// 地址。请修改或取消这个变量。",
    ),
    "bad_certificates": (
        "SSL_CERT_FILE or SSL_CERT_DIR holds no certificates that can be read. Fix or unset it.",
        "无法从 SSL_CERT_FILE 或 SSL_CERT_DIR 读取证书。请修改或取消这个变量。",
    ),
    "silent": (
        "{host} sent nothing for {seconds} s. Ask again, or raise api.silence_seconds.",
        "{host} 已有 {seconds} 秒没有回应。请重试，或调大 api.silence_seconds。",
    ),
    "busy": (
        "{host} is busy or limits your rate{said}. Ask again later.",
        "{host} 正忙或限制了请求频率{said}。请稍后再试。",
    ),
    "server_error": (
        "{host} failed{said}. Ask again later.",
        "{host} 出错了{said}。请稍后再试。",
    ),
    "dropped": (
        "The connection to {host} broke off{said}. Ask again.",
        "与 {host} 的连接中断了{said}。请重试。",
    ),
    "refused": (
        "{host} refused the request{said}. Check api.model and api.body.",
        "{host} 拒绝了请求{said}。请检查 api.model 和 api.body。",
    ),
    "filtered": (
        "The content filter at {host} stopped the request or its reply. Try other words.",
        "{host} 的内容过滤拦下了请求或回复。请换个说法。",
    ),
    "overflow": (
        "This does not fit the context of {model}. Say it more briefly, or raise "
        "api.context_tokens and the server's own limit (for Ollama, OLLAMA_CONTEXT_LENGTH).",
        "内容超出了 {model} 的上下文。请说得简短些，或调大 api.context_tokens "
        "和服务端的上限（Ollama 是 OLLAMA_CONTEXT_LENGTH）。",
    ),
    "empty": (
        "{model} gave an empty reply. Try other words, or another model.",
        "{model} 的回复是空的。请换个说法，或换一个模型。",
    ),
    "endless": (
        "{model} would not stop writing, so I cut it off. Try other words, or another model.",
        "{model} 一直写个不停，已被中断。请换个说法，或换一个模型。",
    ),
    "cut_off": ("[cut off at the model's limit]", "[已达模型的长度上限，被截断]"),
    "retrying": ("No luck at {host}. Trying again in {n} s", "{host} 暂时不可用，{n} 秒后重试"),
    "offline": ("--offline is on, so nothing is sent.", "已启用 --offline，不会发送任何内容。"),
    "none_set": (
        "No model is set. Choose one with /model, or set api.base_url.",
        "还没有设置模型。请用 /model 选择，或设置 api.base_url。",
    ),
    "works": (
        "{model} at {host} answers and calls tools ({seconds:.1f} s).",
        "{host} 上的 {model} 可以回答并调用工具（{seconds:.1f} 秒）。",
    ),
    "sent_head": (
        "{n} {n:request|requests} sent since the start. What a request repeats is shown once.",
        "启动以来发送了 {n} 个请求。重复发送的内容只显示一次。",
    ),
    "nothing_changed": (
        "No file was changed, and nothing is staged.",
        "没有改动任何文件，也没有待执行的计划。",
    ),
    "still_pending": (
        "Nothing has moved. The plan is still: {what}.",
        "还没有移动任何文件。计划仍是：{what}。",
    ),
    "tool_broke": (
        "{tool} failed unexpectedly, and the plan is as it was ({why}). --log-file records where.",
        "{tool} 意外出错，计划保持原样（{why}）。可用 --log-file 记录出错位置。",
    ),
    "turn_broke": (
        "That request failed unexpectedly ({why}). No file was changed. --log-file records where.",
        "这个请求意外出错（{why}），没有改动任何文件。可用 --log-file 记录出错位置。",
    ),
    "holds_secrets": ("it may hold keys or passwords", "可能含有密钥或密码"),
    "ask_desk": (
        "The model wants to read or change your stored tasks or notes. Allow this call?\n{call}",
        "模型想读取或修改你保存的待办或笔记。允许下面的操作吗？\n{call}",
    ),
    "desk_unasked": (
        "Tasks and notes are changed only when you ask for it.",
        "只有在你要求时才会修改待办和笔记。",
    ),
    "prohibited": (
        "Taken out of the plan, as the request forbids it: {n} {n:change|changes}.",
        "有 {n} 项改动违背了这次的要求，已从计划中去掉。",
    ),
    "junk_name": (
        "{key} reads like a sentence. Give a short folder name.",
        "{key} 像是一句话。请给出简短的文件夹名。",
    ),
    "bad_move": (
        'Write each move as "source -> destination", not as {move}.',
        "每一项都要写成“来源 -> 目标”，而不是 {move}。",
    ),
    "too_many_moves": (
        "One call takes at most {n} moves. Use filters for more.",
        "一次最多 {n} 项。更多的请用筛选条件。",
    ),
    "assigned": ("{n} placed one by one", "逐个安排 {n} 项"),
    "config_ok": ("The config is valid: {n} {n:rule|rules}.", "配置有效：共 {n} 条规则。"),
    "config_from": ("Read from {file}", "读取自 {file}"),
    "config_absent": ("Your own settings would go in {file}", "你自己的设置可以写在 {file}"),
    "place_missing": (
        "The place {name} is not there now: {path}",
        "位置 {name} 目前不存在：{path}",
    ),
    "built_in": (
        "No model is set, so the built-in understanding is used and nothing is sent to one.",
        "没有设置模型，将使用内置理解，不会向模型发送任何内容。",
    ),
    "not_tried": (
        "{model} was not tried, because of --offline.",
        "因为启用了 --offline，没有测试 {model}。",
    ),
    "trying": ("Trying {model} at {host}", "正在测试 {host} 上的 {model}"),
    "on_offer": ("It offers: {models}", "可用的模型：{models}"),
    "ask_contents": (
        "Let {model} at {host} see what is inside your files, until you quit?\n"
        "It wants {what}. Files that hold keys or passwords are never sent.",
        "允许 {host} 上的 {model} 查看文件内容吗（退出前一直有效）？\n"
        "它需要{what}。含有密钥或密码的文件绝不会发送。",
    ),
}
