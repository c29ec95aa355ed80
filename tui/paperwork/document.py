"""What is known about one document."""

from typing import NamedTuple

from tui.messages import NO_MESSAGE, Message

# The built-in kinds, with the English and Chinese names of their directories.
KIND_DIRECTORY_NAMES = {
    "invoice": ("Invoices", "发票"),
    "receipt": ("Receipts", "收据"),
    "statement": ("Statements", "对账单"),
    "tax": ("Tax", "税务"),
    "contract": ("Contracts", "合同"),
    "insurance": ("Insurance", "保险"),
    "payslip": ("Payslips", "工资单"),
    "resume": ("Resumes", "简历"),
    "paper": ("Papers", "论文"),
    "ticket": ("Tickets", "票务"),
    "manual": ("Manuals", "说明书"),
    "medical": ("Medical", "医疗"),
}


class DocumentFields(NamedTuple):
    """A value that the document does not state unambiguously is empty."""

    date: str = ""  # of issue, as YYYY-MM-DD
    company: str = ""  # the issuer
    amount: str = ""  # the total with tax, as a decimal with a point and no grouping
    currency: str = ""  # ISO 4217
    number: str = ""


class KindDecision(NamedTuple):
    kind: str = ""  # empty if the document is of no known kind, or if that is uncertain
    evidence: Message = NO_MESSAGE
    near_miss: str = ""  # what a document of no kind was recognised as, such as "offer"


class Document(NamedTuple):
    kind: str = ""
    evidence: Message = NO_MESSAGE  # why it has that kind
    fields: DocumentFields = DocumentFields()
    title: str = ""
    unreadable: Message = NO_MESSAGE  # if set, an empty kind or field is unknown, not absent
