"""Finds the name of the party that issued a document."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from statistics import median

from tui.paperwork.extraction.amount_labels import ITEM_HEADINGS, AmountRole, classify_amount_label
from tui.paperwork.extraction.labels import build_name_key, count_letters, fold_text
from tui.paperwork.extraction.money import iter_money
from tui.paperwork.extraction.names import parse_name
from tui.paperwork.extraction.page import Cell, Page
from tui.paperwork.extraction.party_labels import (
    ADDRESS,
    ADDRESSEE_LINE,
    ATTENTION_LINE,
    COMPANY_NUMBER,
    CONTACT,
    LEGAL_FORM,
    PARTY_LABELS,
    REGISTRATION,
    THIRD_PARTY,
    TRADE_WORD,
    TRIP_WORD,
    PartyRole,
)

_MIN_SCORE = 40
_HEADER_ROW_COUNT = 12
_FOOTER_ROW_COUNT = 8
_MAX_CELL_COUNT = 600
# The domain of a site or a mailbox, or the user name at a public mail provider.
_DOMAIN = re.compile(
    r"(?:@|www\.|//)(?:www\.)?([a-z\d-]{3,40})\.|\b([a-z._]{5,40})\d{0,4}(?=@(?:gmail|hotmail|yahoo))"
)
_BANK = re.compile(r"bank|banque|banco|banca|sparkasse")
_SIGNATURE = re.compile(r"(?:For|for|FOR) (?=[A-Z])")
_MAILBOX = re.compile(r"([^<]+)<([^@]+)@(?!gmail|hotmail|yahoo|outlook|icloud|gmx)([^>]+)")
_CHINESE_NAME = re.compile(r"(?<![\u4e00-\u9fff]{2})(?:名 *)?[称稱] *: *([^\s:]{2,40})")


def find_labelled_issuer(page: Page) -> str:
    """Return the name that is labelled as the seller's, unless there are several."""
    names = {
        build_name_key(name): name for role, name in _iter_parties(page) if role is PartyRole.SELLER
    }
    return next(iter(names.values())) if len(names) == 1 else ""


def infer_issuer(page: Page, *, needs_organization: bool) -> str:
    """Return the labelled seller, else the name that looks most like the letterhead.

    With `needs_organization`, an unlabelled name needs a legal form, a trade or a matching domain.
    """
    if name := _find_chinese_invoice_seller(page):
        return name
    parties = list(_iter_parties(page))
    buyer_keys = {build_name_key(name) for role, name in parties if role is PartyRole.BUYER}
    for role, name in parties:
        if role is PartyRole.SELLER and build_name_key(name) not in buyer_keys:
            return name
    scores = _score_names(page, buyer_keys, needs_organization)
    name, score = scores.most_common(1)[0] if scores else ("", 0)
    return name if score >= _MIN_SCORE + 15 * needs_organization else ""


def _find_chinese_invoice_seller(page: Page) -> str:
    """Return the second of two names: the form has the buyer first, under vertical headings."""
    names = [name for row in page.rows for name in _CHINESE_NAME.findall(row.text)]
    is_form = re.search("纳税人识别号|价税合计", page.text)
    seller_heading, buyer_heading = (re.search(p, page.text) for p in ("销售?方", "购买?方"))
    if len(names) < 2 or not is_form or len(set(names)) != 2:
        return ""
    is_reversed = seller_heading and buyer_heading and seller_heading.end() < buyer_heading.start()
    return parse_name(names[0 if is_reversed else 1])


def _iter_parties(page: Page) -> Iterator[tuple[PartyRole, str]]:
    """Yield each name that is beside or under a seller's or a buyer's label."""
    is_trip = TRIP_WORD.search(page.text.lower())
    for cell in islice(page.iter_cells(), _MAX_CELL_COUNT):
        if is_trip and re.match(r"(?i)from(?::|$)(?!.*@)", cell.text):
            continue
        if ATTENTION_LINE.match(fold_text(cell.text)):
            above = page.find_cell_above(cell)
            if above and (name := parse_name(above.text)):
                yield PartyRole.BUYER, name
        if ADDRESSEE_LINE.fullmatch(fold_text(cell.text)):
            for below in page.iter_cells_below(cell, max_count=1):
                if name := parse_name(below.text):
                    yield PartyRole.BUYER, name
        role, value = _split_party_label(cell.text)
        if role is None or role is PartyRole.NAME:
            continue
        if role is PartyRole.SELLER and _is_employee_mailbox(value):
            continue
        texts = [value] if value else _iter_block_texts(page, _find_block(page, cell))
        names = [name for name in map(parse_name, texts) if name and not name.islower()]
        if names:
            yield role, names[0]
        if role is PartyRole.BUYER:  # a contact person may come before the company
            yield from ((role, name) for name in names[1:2] if LEGAL_FORM.search(fold_text(name)))


def _is_employee_mailbox(text: str) -> bool:
    """Return True for "Ann Lee <ann.lee@acme.example>", whose domain names another party."""
    if not (mailbox := _MAILBOX.match(fold_text(text))):
        return False
    words = re.findall(r"[a-z]{3,}", mailbox[1])
    return any(word in mailbox[2] for word in words) and not any(w in mailbox[3] for w in words)


def _find_block(page: Page, heading: Cell) -> list[Cell]:
    """Return the cells that `heading` introduces, which start beside it or under it."""
    below = list(page.iter_cells_below(heading, max_count=4))
    beside = page.get_next_cell(heading)
    if beside and _split_party_label(beside.text)[0] in (None, PartyRole.NAME):
        is_near = beside.box.left - heading.box.right < 150 and heading.text.endswith(":")
        # In a list of labels and values, the next label is also followed by an aligned value.
        next_value = page.get_next_cell(below[0]) if below else None
        is_list = next_value and abs(next_value.box.left - beside.box.left) < 8
        is_list = is_list and (below[0].text.endswith(":") or not parse_name(below[0].text))
        if is_near or is_list or not below:
            return [beside, *page.iter_cells_below(beside, max_count=1)]
    next_row = page.rows[heading.row_index + 1 : heading.row_index + 2]
    is_banner = len(page.rows[heading.row_index].cells) == 1  # it may be centered over its block
    if is_banner and next_row and (not below or below[0].row_index > heading.row_index + 1):
        return [next_row[0].cells[0], *page.iter_cells_below(next_row[0].cells[0], max_count=2)]
    return below


def _iter_block_texts(page: Page, block: list[Cell]) -> Iterator[str]:
    """Yield the texts before the address, with the value in place of a label such as "Name:"."""
    for cell in block:
        text = cell.text
        role, value = _split_party_label(text)
        if role in (PartyRole.SELLER, PartyRole.BUYER) or (
            ADDRESS.search(fold_text(text)) and ":" not in text and not parse_name(text)
        ):
            return
        if role is None:
            yield text
        elif value:
            yield value
        elif beside := page.get_next_cell(cell):
            yield beside.text


def _split_party_label(text: str) -> tuple[PartyRole | None, str]:
    """Return the role of the label that `text` starts with, and the text after the label."""
    label, _, value = text.partition(":")
    if not PARTY_LABELS.may_start_with_phrase(label):
        return None, ""
    matches = PARTY_LABELS.find_matches(label[:60])
    if not matches or count_letters(label[: matches[0].start]):
        return None, ""
    roles = {match.role for match in matches} - {PartyRole.NAME}
    if len(roles) > 1:
        return None, ""
    role = roles.pop() if roles else PartyRole.NAME
    rest = label[matches[-1].end :]
    if count_letters(rest) and not rest.lstrip().startswith(("(", "/")):
        # Without a colon, only a phrase of several words is a label: "Sold by Acme".
        is_phrase = " " in label[: matches[0].end].strip() and not value and rest.startswith(" ")
        return (role, label[matches[0].end :].strip()) if is_phrase else (None, "")
    return role, re.split(r" \S+:", value.strip())[0]


def _score_names(page: Page, buyer_keys: set[str], needs_organization: bool) -> Counter[str]:
    """Score each name by its best position, its wording, and its other mentions."""
    domains = {build_name_key("".join(groups)) for groups in _DOMAIN.findall(fold_text(page.text))}
    text_key = build_name_key(page.text)
    scores: Counter[str] = Counter()
    for name, position_score in _iter_positioned_names(page, buyer_keys):
        key, folded_name = build_name_key(name), fold_text(name)
        legal_form = LEGAL_FORM.search(folded_name)
        base_key = build_name_key(folded_name[: legal_form.start()]) if legal_form else key
        is_distinctive = count_letters(base_key) >= 4
        score = 35 if legal_form else 20 * bool(TRADE_WORD.search(folded_name))
        if not legal_form and count_letters(TRADE_WORD.sub("", folded_name)) < 2:
            score = -10  # "Bistro & Cafe" describes the name above it
        score += 25 * any(d in key or (is_distinctive and base_key in d) for d in domains)
        if score > 0 or not needs_organization:
            score += 10 * is_distinctive * min(text_key.count(base_key) - 1, 2)
            score -= 20 * bool(re.search(r"[a-z]\d|\d[a-z]{3}", folded_name))  # a misread logo
            scores[name] = max(scores[name], score + position_score)
    return scores


def _iter_positioned_names(page: Page, buyer_keys: set[str]) -> Iterator[tuple[str, int]]:
    """Yield each name that is not the buyer's, with a score for where it is printed."""
    cells = list(islice(page.iter_cells(), _MAX_CELL_COUNT))
    if not cells:
        return
    usual_height = max(median(cell.box.height for cell in cells), 1)
    first_page_end = sum(r.cells[0].box.page_index == cells[0].box.page_index for r in page.rows)
    header_row_count = _count_header_rows(page)
    header_rank = 0
    letterhead_row_index = len(page.rows)
    for cell in cells:
        is_in_header = cell.row_index < header_row_count
        is_in_footer = any(
            0 < end - cell.row_index <= _FOOTER_ROW_COUNT
            for end in (first_page_end, len(page.rows))
        )
        folded = fold_text(cell.text)
        signature = None if is_in_header else _SIGNATURE.match(cell.text)
        is_imprint = is_in_footer and not cell.start and _is_imprint(page.rows[cell.row_index].text)
        if not (is_in_header or is_imprint or signature or LEGAL_FORM.search(folded)):
            continue
        name = parse_name(cell.text[signature.end() :] if signature else cell.text)
        key = build_name_key(name)
        if not name or any(key in buyer or buyer in key for buyer in buyer_keys):
            continue
        if _split_party_label(name)[0] or THIRD_PARTY.search(folded.partition(fold_text(name))[0]):
            continue
        if THIRD_PARTY.search(fold_text(name)) or (
            not is_in_header and _BANK.search(fold_text(name))
        ):
            continue
        if not LEGAL_FORM.search(folded) and _has_price(page.get_next_cell(cell)):
            continue  # a line item
        if is_imprint:
            yield name, 45
        if not is_in_header:
            yield name, 35 * bool(signature) + 10 * is_in_footer
            continue
        score = (40, 22, 12, 5)[min(header_rank, 3)]
        score += round(15 * min(max(cell.box.height / usual_height - 1.1, 0), 1))
        details = _read_details(page, cell, name)
        has_address = bool(ADDRESS.search(details))
        score += 12 * has_address + 10 * bool(
            CONTACT.search(details) or REGISTRATION.search(details)
        )
        next_line = _read_details(page, cell, name, line_count=1)
        score += 25 * bool(LEGAL_FORM.search(folded) and COMPANY_NUMBER.search(next_line))
        score -= 25 * name.islower()  # more often a handwritten note than a brand
        # A name that comes after another name's address is usually the recipient.
        score -= 25 * (cell.row_index > letterhead_row_index + 1)
        beside = page.get_next_cell(cell)  # the two parties' blocks are often side by side
        score += 20 * bool(beside and _split_party_label(beside.text) == (PartyRole.BUYER, ""))
        above = page.find_cell_above(cell)
        score -= 25 * bool(above and ADDRESS.search(fold_text(above.text)))  # a town or a country
        if has_address and ADDRESS.search(next_line):
            letterhead_row_index = min(letterhead_row_index, cell.row_index)
        header_rank += not name.islower()
        yield name, score


def _count_header_rows(page: Page) -> int:
    """Return the number of rows that may hold a letterhead, which precedes the table of items."""
    for row_index, row in enumerate(page.rows[:_HEADER_ROW_COUNT]):
        headings = ITEM_HEADINGS.find_matches(row.text)
        if len(headings) > 1 and not any(map(str.isdigit, row.text)):
            return row_index
        if row_index > 1 and _is_line_item(row.text):
            return row_index
    return _HEADER_ROW_COUNT


def _is_line_item(row_text: str) -> bool:
    """Return True for a row that ends in a price and is not a total, a date or an address."""
    price = re.search(r"(?<=[^\W\d]) +[$€£]?\d[\d,]*[.,]\d\d(?: ?€)?$", row_text)
    if not price or ":" in row_text or any(map(str.isdigit, row_text[: price.start()])):
        return False
    return classify_amount_label(row_text) in (AmountRole.NONE, AmountRole.SURCHARGE)


def _has_price(cell: Cell | None) -> bool:
    """Return True if `cell` holds an amount with decimals and no words."""
    text = cell.text if cell else ""
    return count_letters(text) <= 3 and any(money.has_fraction for money in iter_money(text))


def _read_details(page: Page, cell: Cell, name: str, line_count: int = 3) -> str:
    """Return the folded text that follows `name` in its block."""
    lines = (below.text for below in page.iter_cells_below(cell, line_count))
    return fold_text("\n".join([cell.text.partition(name)[2], *lines]))


def _is_imprint(row_text: str) -> bool:
    """Return True for a row such as "Acme · 1 High Street · VAT no. 123"."""
    folded = fold_text(row_text)
    has_details = REGISTRATION.search(folded) or (ADDRESS.search(folded) and CONTACT.search(folded))
    first_part = re.split(r" [-·•] |, |  ", folded)[0]
    return bool(has_details) and not REGISTRATION.search(first_part)
