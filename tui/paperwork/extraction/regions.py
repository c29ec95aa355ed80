"""Infers where a document is from, which settles its date order and symbols such as `$`."""

import re
from collections import Counter
from enum import Enum, auto
from typing import NamedTuple

from tui.paperwork.extraction.labels import fold_text


class DateOrder(Enum):
    DAY_FIRST = auto()
    MONTH_FIRST = auto()
    YEAR_FIRST = auto()


class Region(NamedTuple):
    currency: str
    date_order: DateOrder | None  # None where several orders are in everyday use
    words: str  # folded; any one of them indicates the region
    pattern: str = ""  # case-sensitive; postcodes, phone prefixes and scripts


_US_STATES = (
    "A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]"
    "|T[NX]|UT|V[AT]|W[AIVY]"
)
_DAY, _MONTH, _YEAR = DateOrder
# A row with no currency is a language or a convention that several countries share.
_REGIONS = (
    Region(
        "USD",
        _MONTH,
        "usa",
        rf"[a-zA-Z](?:, ?(?!DE \d+ [A-Z])| (?!ID|DE|IN))(?:{_US_STATES}),? ?\d{{5}}\b"
        rf"|[a-z], (?:{_US_STATES})$|United States",
    ),
    Region(
        "CAD",
        None,
        "canada cad hst qst tvq tps ontario quebec alberta toronto vancouver montreal",
        r"\b[ABCEGHJ-NPRSTVXY]\d[A-Z] ?\d[A-Z]\d\b",
    ),
    Region(
        "GBP",
        _DAY,
        "gbp uk england scotland wales",
        r"£|\+44|United Kingdom|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b",
    ),
    Region("EUR", _DAY, "eur euro euros ireland", "€"),
    Region("CHF", _DAY, "chf schweiz suisse switzerland", r"\+41|CHE-"),
    Region("AUD", _DAY, "aud abn australia", r"\+61|\.au\b|\b(?:NSW|VIC|QLD|WA|SA|ACT) \d{4}\b"),
    Region("NZD", _DAY, "nzd nz zealand auckland christchurch", r"\+64|\.nz\b"),
    Region("SGD", _DAY, "sgd singapore pte uen", r"\+65|\bS\$"),
    Region("HKD", _DAY, "hkd kowloon", r"\+852|HK\$|(?i:hong kong)|香港|九龍|港幣"),
    Region(
        "MYR",
        _DAY,
        "myr sdn bhd malaysia jalan johor selangor lumpur",
        r"\bRM(?: *\d[\d,]*\.\d\d|\)|$)",
    ),
    Region("IDR", _DAY, "idr rp npwp ppn indonesia jakarta"),
    Region("INR", _DAY, "inr india gstin cgst sgst igst pvt rupees", r"₹|\+91"),
    Region("PKR", _DAY, "pkr pakistan karachi lahore"),
    Region("LKR", _DAY, "lkr lanka colombo"),
    Region("PHP", None, "php philippines manila makati", "₱"),
    Region("ZAR", _DAY, "zar johannesburg pretoria durban", r"\+27|\.za\b|South Africa|Cape Town"),
    Region("AED", _DAY, "aed dubai uae dhabi"),
    Region("MXN", _DAY, "mxn rfc cfdi cdmx", r"México|M\.N\."),
    Region("ARS", _DAY, "ars cuit argentina"),
    Region("CLP", _DAY, "clp chile"),
    Region("COP", _DAY, "colombia bogota medellin"),
    Region("BRL", _DAY, "brl cnpj cpf brasil", r"R\$"),
    Region("PLN", _DAY, "pln nip polska sprzedawca paragon razem", "zł"),
    Region("SEK", _DAY, "sek sverige sweden kvitto bankgiro betala belopp stockholm", r"\+46"),
    Region("NOK", _DAY, "nok norge norway mva oslo", r"\+47"),
    Region("DKK", _DAY, "dkk danmark denmark cvr kobenhavn", r"\+45"),
    Region("ISK", _DAY, "isk iceland reykjavik kennitala"),
    Region("JPY", _YEAR, "jpy japan", "[\u3041-\u30fa]{2}|円|領収|株式会社"),
    Region("TWD", _YEAR, "twd ntd taiwan", r"NT\$|[台臺][灣北中南幣]|統一編號|統一發票|民國|賣方"),
    Region("CNY", _YEAR, "cny rmb", "人民币|发票|[额计单号银谢]"),
    Region(
        "",
        _DAY,
        "vat gst rechnung datum mwst summe betrag facture tva montant factura fecha iva importe "
        "fattura totale scontrino fatura valor factuur btw totaal faktura moms lasku tarikh jumlah",
    ),
)
_WORD = re.compile("[a-z]+")


def find_regions(text: str) -> list[Region]:
    """Return the regions that `text` indicates, the one with the most evidence first."""
    words = set(_WORD.findall(fold_text(text)))
    evidence_counts: Counter[Region] = Counter()
    for region in _REGIONS:
        evidence_counts[region] = len(words.intersection(region.words.split())) + bool(
            region.pattern and re.search(region.pattern, text, re.MULTILINE)
        )
    return [region for region, count in evidence_counts.most_common() if count]
