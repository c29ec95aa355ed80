"""Detection of files that contain credentials, which are never cached or sent to a model."""

import re

_SECRET_PATH_PATTERN = (
    r"(^|/)\.(ssh|gnupg|aws|kube|docker|password-store)/"
    r"|(^|[/.])(env|envrc|netrc|npmrc|pypirc|pgpass|htpasswd)([. ][^/]*)?$"
    r"|\.(pem|key|ppk|p8|p12|pfx|jks|keystore|kdbx?|1pux|1pif|opvault|psafe3|keychain(-db)?"
    r"|gpg|pgp|asc|age|ovpn|tfvars|tfstate|wallet)( ?\(\d+\)|\.(bak|old|txt))?$"
    r"|(?<![a-z])(id_(rsa|dsa|ecdsa|ed25519)|pass(words?|wd|phrases?)|secrets?|credentials?"
    r"|logins|kubeconfig|mnemonic|bitwarden|lastpass|1password|keepass|wallet\.dat"
    r"|(api|access|private|secret|recovery)[ _-]?(keys?|tokens?)|service[ _-]?account"
    r"|(recovery|backup|2fa)[ _-]?codes?|(seed|recovery)[ _-]?phrase|tokens?\.(txt|json))(?![a-z])"
    r"|密码|密碼|口令|私钥|密钥|秘钥|助记词|恢复码"
)
SECRET_TEXT_PATTERN = (
    r"PRIVATE KEY( BLOCK)?-----|PuTTY-User-Key-File|AGE-SECRET-KEY-|otpauth://"
    r"|\b(sk-[\w-]{20}|[sr]k_live_\w{16}|(AKIA|ASIA)[A-Z0-9]{16}|gh[pousr]_\w{30}|github_pat_\w{20}"
    r"|glpat-[\w-]{20}|xox[abprs]-[\w-]{10}|AIza[\w-]{35}|hf_\w{30}|eyJ[\w-]{10,200}\.eyJ)"
    r"|://[^\s/:@]{1,64}:[^\s/@]{3,128}@"
    # An assignment to a credential's name, a bearer token, and the header of a password export.
    r"|(?i:(pass(word|wd|phrase)|secret|(api|access|secret|private)[ _-]?key|[_a-z]token"
    r"""|密码|密碼|口令|私钥|密钥|助记词)["']?[ \t]{0,40}[:=：是][ \t]{0,40}["']?[!-~]{4})"""
    r"""|(?i:\b(bearer |token["']? ?[:=] ?["']?)[\w.+/-]{20})"""
    r"""|(?i:[,;\t]["']?(login_)?password["']?[,;\t\r\n])"""
)
# A prefilter, ten times faster than `SECRET_TEXT_PATTERN`. Every match contains one of these.
_PREFILTER_KEYWORDS = (
    "key pass secret token bearer :// sk- k_live_ akia asia ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ "
    "glpat- xox aiza hf_ .eyj 密 口令 私钥 助记词"
).split()
_BLOCK_LENGTH = 4096
_MAX_MATCH_LENGTH = 256


def is_secret_path(path: str) -> bool:
    from tui.filesystem.names import normalize_for_search

    return bool(re.search(_SECRET_PATH_PATTERN, normalize_for_search(path)))


def contains_secret(text: str) -> bool:
    for start in range(0, len(text), _BLOCK_LENGTH):
        end = start + _BLOCK_LENGTH + _MAX_MATCH_LENGTH
        has_keyword = any(map(text[start:end].lower().__contains__, _PREFILTER_KEYWORDS))
        if has_keyword and re.compile(SECRET_TEXT_PATTERN, re.ASCII).search(text, start, end):
            return True
    return False
