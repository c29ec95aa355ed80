"""Finds phrases in text, ignoring case, accents, spacing, Chinese script and common OCR errors."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from unicodedata import normalize

# Each pair is a traditional or Japanese character that occurs in a cue, and its simplified form.
_VARIANT_PAIRS = """
發发 発发 專专 電电 請请 單单 書书 繳缴 費费 賬账 帳账 話话 號号 碼码 開开 價价 稅税 計计 銷销
購购 買买 貨货 應应 額额 編编 納纳 識识 別别 戶户 驗验 複复 復复 覆复 規规 統统 總总 數数 優优
據据 條条 憑凭 證证 証证 結结 簽签 聯联 領领 収收 銀银 詳详 細细 茲兹 實实 時时 間间 現现 寶宝
會会 員员 門门 續续 謝谢 顧顾 歡欢 臨临 機机 臺台 隨随 釣钓 預预 對对 綜综 歷历 曆历 餘余 還还
記记 轉转 錄录 報报 評评 匯汇 彙汇 徵征 徴征 確确 屬属 務务 關关 課课 義义 國国 種种 庫库 個个
資资 糧粮 給给 與与 崗岗 績绩 積积 養养 險险 醫医 療疗 業业 貼贴 補补 獎奖 勞劳 強强 約约 賠赔
責责 簡简 職职 經经 経经 項项 習习 園园 碩硕 學学 獲获 長长 車车 場场 臥卧 軟软 檢检 當当 運运
達达 艙舱 廂厢 廳厅 處处 箋笺 體体 診诊 斷断 訴诉 參参 範范 圍围 區区 囑嘱 紅红 見见 師师 齡龄
標标 壓压 協协 議议 違违 兩两 雙双 爭争 決决 訂订 蓋盖 論论 畢毕 鍵键 詞词 獻献 圖图 類类 誌志
訊讯 說说 説说 產产 冊册 裝装 廠厂 燈灯 須须 設设 點点 擊击 驟骤 採采 涼凉 熱热 紀纪 週周 聞闻
辦办 譜谱 筆笔 級级 輯辑 討讨 薦荐 啟启 貴贵 講讲 讀读 試试 綱纲 後后 題题 節节 練练 頁页
"""
_SIMPLIFIED_CHARACTERS = {ord(pair[0]): pair[1] for pair in _VARIANT_PAIRS.split()}
_FOLDED_CHARACTERS = (
    _SIMPLIFIED_CHARACTERS
    | dict.fromkeys(range(0x300, 0x370))  # combining accents
    | str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
)
_LETTERS_BY_DIGIT = {"0": "o", "1": "i", "5": "s"}
_MISREAD_DIGIT_PATTERN = re.compile(
    r"[015](?:(?<=[a-z].)(?=[a-z])|(?<!\d.)(?=[a-z]{5})|(?<=[a-z]{4}1)(?![\d.,/-]))"
)
# A word of an alphabetic script, a number, or one character of any other script.
_TOKEN_PATTERN = re.compile(r"[a-z]+|[0-9]+|[\u0370-\u06ff]+|[^\W_]")
_MIN_FUZZY_LENGTH = 7


def simplify_chinese(text: str) -> str:
    """Return `text`, at the same length, with the characters of cues in simplified form."""
    return text.translate(_SIMPLIFIED_CHARACTERS)


def tokenize_text(text: str) -> list[str]:
    """Return the tokens of `text`, in which characters that OCR confuses are equal."""
    text = text.casefold()
    if not text.isascii():
        text = normalize("NFKD", text).translate(_FOLDED_CHARACTERS).lower()
    text = _MISREAD_DIGIT_PATTERN.sub(lambda match: _LETTERS_BY_DIGIT[match[0]], text)
    return _TOKEN_PATTERN.findall(text.replace("l", "i").replace("rn", "m"))


def build_phrase_key(phrase: str) -> str:
    """Return the tokens of `phrase` without separators, since OCR drops and inserts spaces."""
    return "".join(tokenize_text(phrase))


def split_phrases(phrase_list: str) -> list[str]:
    return [phrase for part in re.split("[,\n]", phrase_list) if (phrase := part.strip())]


class PhraseMatcher:
    """Matches phrase keys at token boundaries, in time that is independent of their number."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._keys = frozenset(keys)
        self._prefixes = {key[:end] for key in self._keys for end in range(1, len(key) + 1)}

    def iter_matches(self, tokens: Sequence[str]) -> Iterator[tuple[str, int, int]]:
        """Yield the key, start index and end index of each match, overlapping ones included."""
        keys, prefixes, token_count = self._keys, self._prefixes, len(tokens)
        for start, candidate in enumerate(tokens):
            end = start + 1
            while candidate in prefixes:
                if candidate in keys:
                    yield candidate, start, end
                if end == token_count:
                    break
                candidate += tokens[end]
                end += 1

    def find_misread_key(self, candidate: str) -> str:
        """Return a long key from which `candidate` differs by one wrong or missing character."""
        if len(candidate) < _MIN_FUZZY_LENGTH - 1:
            return ""
        variants = (candidate, *_iter_deletions(candidate))
        return next(filter(None, map(self._keys_by_deletion.get, variants)), "")

    @cached_property
    def _keys_by_deletion(self) -> dict[str, str]:
        long_keys = sorted(key for key in self._keys if len(key) >= _MIN_FUZZY_LENGTH)
        return {variant: key for key in long_keys for variant in _iter_deletions(key)}


def _iter_deletions(text: str) -> Iterator[str]:
    return (text[:index] + text[index + 1 :] for index in range(len(text)))
