"""Model-written documents for the tests of kinds."""


def build_invoice(number, issuer="Example Hosting Ltd", heading="INVOICE"):
    item = ("Managed server", "Domain renewal", "Backup storage")[number % 3]
    return (
        f"{issuer}\n4 Mill Lane, Leeds\n{heading}\nSeller: {issuer}\n"
        f"Invoice number: H-{1040 + number}\nInvoice date: 2024-03-{10 + number}\n"
        f"Bill to: Sample Bakery\nDescription  Qty  Unit price\n{item}  1  {number}0.00\n"
        f"VAT 20%  {2 * number}.00\nTotal  £{12 * number}.00\nPayment terms: 30 days by transfer\n"
    )
