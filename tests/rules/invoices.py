"""Sample documents for the tests of kinds and fields."""

DAMAGED_PDF = b"%PDF-1.7\nnot a document"
CONTRACT_TEXT = (
    "RENTAL AGREEMENT\nThis agreement is made between the Landlord and the Tenant.\n"
    "The parties agree to the following terms and conditions.\nGoverning law\n"
    "In witness whereof the parties have signed.\nSignature:\n"
)


def build_invoice_text(
    date="2018-05-16", company="Acme Ltd", amount="120.00", currency="GBP", number="INV-7"
):
    lines = [
        "INVOICE",
        company and f"Seller: {company}",
        number and f"Invoice number: {number}",
        date and f"Invoice date: {date}",
        "Bill to: The Customer",
        "Description Quantity Unit price",
        amount and f"Total: {amount} {currency}",
    ]
    return "\n".join(filter(None, lines)) + "\n"
