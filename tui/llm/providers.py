"""Provider presets for /model. Any other OpenAI-compatible server is configured by URL."""

from typing import NamedTuple
from urllib.parse import urlsplit

from tui.config.network import is_same_origin
from tui.config.settings import Config


class Provider(NamedTuple):
    name: str
    base_url: str
    api_key_env: str = ""  # empty if the server requires no API key
    model: str = ""  # empty if the model should be selected from the server's model list
    context_tokens: int = 32000
    requires_reasoning_content: bool = (
        False  # rejects a replayed tool call without `reasoning_content`
    )


PROVIDERS = (
    Provider(
        "DeepSeek",
        "https://api.deepseek.com",
        "DEEPSEEK_API_KEY",
        "deepseek-flash",
        requires_reasoning_content=True,
    ),
    Provider("OpenAI", "https://api.openai.com/v1", "OPENAI_API_KEY", "gpt-6-luna"),
    Provider("Qwen", "https://dashscope.aliyuncs.com/compatible-mode/v1", "DASHSCOPE_API_KEY"),
    Provider(
        "Qwen (intl)", "https://dashscope-intl.aliyuncs.com/compatible-mode/v1", "DASHSCOPE_API_KEY"
    ),
    Provider("Kimi", "https://api.moonshot.cn/v1", "MOONSHOT_API_KEY", "kimi-k3"),
    Provider("Kimi (intl)", "https://api.moonshot.ai/v1", "MOONSHOT_API_KEY", "kimi-k3"),
    Provider("Zhipu", "https://open.bigmodel.cn/api/paas/v4", "BIGMODEL_API_KEY"),
    Provider("Zhipu (intl)", "https://api.z.ai/api/paas/v4", "ZAI_API_KEY"),
    Provider("Gemini", "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"),
    Provider("Anthropic", "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"),
    Provider("OpenRouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    Provider("Ollama", "http://localhost:11434/v1", context_tokens=4096),
    Provider("llama.cpp", "http://localhost:8080/v1"),
    Provider("vLLM", "http://localhost:8000/v1"),
    Provider("LM Studio", "http://localhost:1234/v1", context_tokens=4096),
)


def get_host(url: str) -> str:
    """Return only the host and port of `url`; its other components may contain a password."""
    try:
        return urlsplit(url).netloc.rpartition("@")[2].lower()
    except ValueError:
        return "?"


def find_provider(base_url: str) -> Provider | None:
    url = base_url.replace("127.0.0.1", "localhost")
    return next(
        (provider for provider in PROVIDERS if is_same_origin(provider.base_url, url)), None
    )


def replace_endpoint(
    config: Config, base_url: str, model: str = "", api_key: str = "", api_key_env: str = ""
) -> Config:
    """Return a copy of `config` that uses `base_url` and `model`.

    Credentials, headers and body fields are cleared if the origin changes.
    """
    api = config.api
    if not is_same_origin(base_url, api.base_url):
        api = api._replace(api_key="", api_key_env="", headers={}, body={})
    if api_key or api_key_env:
        api = api._replace(api_key=api_key, api_key_env=api_key_env)
    return config._replace(api=api._replace(base_url=base_url.strip(), model=model.strip()))
