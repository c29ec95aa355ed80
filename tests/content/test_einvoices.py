"""E-invoices in XML and OFD, and the containers that inherit their fields. Model-written data."""

import gzip
import io
from importlib.util import find_spec

import pytest
from PIL import Image, ImageDraw

from tests.content.compound_files import build_compound_file, build_message_storage
from tests.content.documents import build_zip
from tests.content.extraction import extract_content
from tests.content.visible_text import build_cover_pdf, build_mail, build_pdf_stream
from tui.content.extractors.pipeline import extract_segments
from tui.content.layout import decode_layout

EXPECTED_FIELDS = {
    "kind": "invoice",
    "date": "2024-05-16",
    "company": "Seller",
    "amount": "119.00",
    "currency": "EUR",
    "number": "7",
}
UBL = """<Invoice xmlns:c="urn:c"><c:ID>7</c:ID><c:IssueDate>2024-05-16</c:IssueDate>
<DueDate>2024-06-16</DueDate><DocumentCurrencyCode>EUR</DocumentCurrencyCode>
<AccountingCustomerParty><Party><PartyName><Name>Buyer</Name></PartyName></Party>
</AccountingCustomerParty><AccountingSupplierParty><Party><PartyName><Name>Seller</Name>
</PartyName></Party></AccountingSupplierParty><LegalMonetaryTotal>
<TaxInclusiveAmount>119</TaxInclusiveAmount><PayableAmount>19</PayableAmount>
</LegalMonetaryTotal><InvoiceLine><ID>1</ID></InvoiceLine></Invoice>"""
CII_TEMPLATE = """<r:{0} xmlns:r="urn:r"><{1}><ID>7</ID><IssueDateTime>
<DateTimeString format="102">20240516</DateTimeString></IssueDateTime></{1}><Transaction>
<Applicable{2}TradeAgreement><BuyerTradeParty><Name>Buyer</Name></BuyerTradeParty>
<SellerTradeParty><Name>Seller</Name></SellerTradeParty></Applicable{2}TradeAgreement>
<Applicable{2}TradeSettlement><InvoiceCurrencyCode>EUR</InvoiceCurrencyCode><Summation>
<GrandTotalAmount>119.0000</GrandTotalAmount><DuePayableAmount>19</DuePayableAmount></Summation>
</Applicable{2}TradeSettlement></Transaction></r:{0}>"""
CII = CII_TEMPLATE.format("CrossIndustryInvoice", "ExchangedDocument", "Header")
ZUGFERD_1 = CII_TEMPLATE.format("CrossIndustryDocument", "HeaderExchangedDocument", "SupplyChain")
FATTURA = """<FatturaElettronica><Header><CedentePrestatore><DatiAnagrafici><Anagrafica>
<Denominazione>Seller</Denominazione></Anagrafica></DatiAnagrafici></CedentePrestatore></Header>
<Body><DatiGenerali><DatiGeneraliDocumento><Divisa>EUR</Divisa><Data>2024-05-16</Data>
<Numero>7</Numero><ImportoTotaleDocumento>119.00</ImportoTotaleDocumento></DatiGeneraliDocumento>
</DatiGenerali></Body></FatturaElettronica>"""
CFDI = """<Comprobante Folio="7" Fecha="2024-05-16T10:00:00" Total="119.0" Moneda="EUR"
TipoDeComprobante="I"><Emisor Nombre="Seller"/><Receptor Nombre="Buyer"/></Comprobante>"""
CHINESE = """<EInvoice><BuyerName>买方</BuyerName><SellerName>示例商店</SellerName>
<TotalTax-includedAmount>119.00</TotalTax-includedAmount><InvoiceNumber>7</InvoiceNumber>
<IssueTime>2024-05-16 10:30:00</IssueTime></EInvoice>"""
CHINESE_FIELDS = EXPECTED_FIELDS | {"company": "示例商店", "currency": "CNY"}


def extract_fields(directory, name, data, max_chars=12_000):
    content = extract_content(directory, name, data, max_chars)
    assert not content.error_key
    return {key: value for key, value in content.embedded_fields if value}


@pytest.mark.parametrize(
    "source",
    [
        UBL,
        CII,
        ZUGFERD_1,
        FATTURA,
        CFDI,
        UBL.encode("utf-16"),
        f"<?xml version='1.0'?><!--{'licence ' * 2000}-->{CII}",
        f"<StandardBusinessDocument><Header/>{UBL}</StandardBusinessDocument>",
    ],
    ids="ubl cii zugferd-1 fattura cfdi utf-16 long-comment envelope".split(),
)
def test_xml_invoice_states_its_fields(directory, source):
    assert extract_fields(directory, "a.xml", source) == EXPECTED_FIELDS


@pytest.mark.parametrize("encoding", ["UTF-8", "GBK"])
def test_chinese_invoice_is_in_yuan(directory, encoding):
    source = f'<?xml version="1.0" encoding="{encoding}"?>{CHINESE}'.encode(encoding)
    assert extract_fields(directory, "a.xml", source) == CHINESE_FIELDS


def test_invalid_values_are_omitted(directory):
    source = UBL.replace("2024-05-16", "2024-02-31").replace(">119<", ">1e9<")
    assert extract_fields(directory, "a.xml", source).keys() == {
        *("kind", "company", "currency", "number")
    }


@pytest.mark.parametrize(
    "source",
    [
        "<project><ID>7</ID></project>",
        "<Invoice><ID>7</ID></Invoice>",
        UBL[:-5],
        CFDI.replace('"I"', '"P"'),
        '<!-- c --><!DOCTYPE Invoice [<!ENTITY e "Seller">]>' + UBL.replace("Seller", "&e;"),
        '<!DOCTYPE Invoice [<!ENTITY e SYSTEM "other.txt">]>' + UBL.replace("Seller", "&e;"),
    ],
    ids="ordinary no-total truncated payment entity external-entity".split(),
)
def test_other_xml_is_plain_text(directory, source):
    content = extract_content(directory, "a.xml", source)
    assert (content.text, content.embedded_fields, content.error_key) == (source, (), "")


def test_pdf_inherits_the_fields_of_its_attachment(directory):
    pdf = build_cover_pdf(
        "<</Type/Filespec/F(factur-x.xml)/EF<</F 7 0 R>>>>",
        build_pdf_stream(CII),
        catalog_entries="/Names<</EmbeddedFiles<</Names[(factur-x.xml) 6 0 R]>>>>",
    )
    assert extract_fields(directory, "a.pdf", pdf) == EXPECTED_FIELDS


@pytest.mark.parametrize("extension", ["eml", "msg"])
def test_mail_inherits_fields_from_exactly_one_invoice(directory, extension):
    def extract_mail_fields(*sources):
        files = {f"{index}.xml": source.encode() for index, source in enumerate(sources)}
        message = build_compound_file(build_message_storage("Cover", attachments=files))
        data = message if extension == "msg" else build_mail(files)
        return extract_fields(directory, f"a.{extension}", data, max_chars=500)

    other_invoice, long_text = UBL.replace(">7<", ">8<"), "<a>" + "terms " * 200
    assert extract_mail_fields(UBL) == extract_mail_fields(UBL, CII) == EXPECTED_FIELDS
    assert extract_mail_fields(UBL, other_invoice, UBL) == {}
    assert extract_mail_fields(UBL, long_text, other_invoice) == {}


def test_collection_never_inherits_fields(directory):
    mailbox = b"From a@example.com Thu\n" + build_mail({"a.xml": UBL.encode()})
    assert extract_fields(directory, "a.mbox", mailbox) == {}
    assert extract_fields(directory, "a.zip", build_zip({"a.xml": UBL, "README": UBL})) == {}
    assert extract_fields(directory, "a.xml.gz", gzip.compress(UBL.encode())) == {}


def build_text_object(text, left, top, object_id=0, deltas=""):
    return (
        f'<o:TextObject ID="{object_id}" Boundary="{left} {top} 50 5" Size="4">'
        f'<o:TextCode X="0" Y="4" {deltas}>{text}</o:TextCode></o:TextObject>'
    )


def build_ofd(page, template="", parts=None):
    return build_zip(
        {
            "OFD.xml": "<OFD><DocBody><DocRoot>/Doc_0/Document.xml</DocRoot></DocBody></OFD>",
            "Doc_0/Document.xml": """<Document><CommonData><PageArea>
                <PhysicalBox>0 0 200 100</PhysicalBox></PageArea>
                <DocumentRes>Resources.xml</DocumentRes>
                <TemplatePage ID="1" BaseLoc="Template.xml"/></CommonData>
                <Pages><Page BaseLoc="Page.xml"/></Pages><CustomTags>Tags.xml</CustomTags>
                <Attachments>Attachments.xml</Attachments></Document>""",
            "Doc_0/Page.xml": f'<Page><Template TemplateID="1"/>{page}</Page>',
            "Doc_0/Template.xml": f"<Page>{template}</Page>",
            **(parts or {}),
        }
    )


def test_ofd_text_is_in_reading_order_with_its_template(directory):
    page = build_text_object("票", 24, 0) + build_text_object("89.90", 60, 20)
    template = build_text_object("合计", 20, 20) + build_text_object("发", 20, 0)
    content = extract_content(directory, "a.ofd", build_ofd(page, template))
    assert (content.text, content.skip_reasons) == ("发票\n合计 89.90\n", ())
    assert decode_layout(content.layout)[1] == ("合计", 0, 100, 103, 140, 123)


def test_ofd_wrapped_cell_stays_searchable(directory):
    cell = build_text_object("技术服务", 0, 0, deltas='DeltaX="4 -4 g 999999999 4" DeltaY="0 5 0"')
    content = extract_content(directory, "a.ofd", build_ofd(cell + build_text_object("1", 90, 0)))
    assert content.text == "技术 1\n服务\n技术服务\n"


def test_ofd_fields_come_from_its_attachment_or_its_tags(directory):
    file_list = "<List><Item><FileLoc>invoice.xml</FileLoc></Item></List>"
    parts = {"Doc_0/Attachments.xml": file_list, "Doc_0/invoice.xml": CHINESE}
    assert extract_fields(directory, "a.ofd", build_ofd("", parts=parts)) == CHINESE_FIELDS
    values = {
        "InvoiceNo": "7",
        "IssueDate": "2024年05月16日",
        "SellerName": "示例商店",
        "TaxInclusiveTotalAmount": "¥119.00",
    }
    page = "".join(build_text_object(text, 0, 0, tag) for tag, text in values.items())
    tags = "".join(f"<{tag}><ObjectRef>{tag}</ObjectRef></{tag}>" for tag in values)
    parts = {"Doc_0/Tags.xml": file_list, "Doc_0/invoice.xml": f"<root>{tags}</root>"}
    assert extract_fields(directory, "b.ofd", build_ofd(page, parts=parts)) == CHINESE_FIELDS


def test_ofd_image_is_reported_and_entity_is_refused(directory):
    page = build_text_object("a", 0, 0) + "<ImageObject/>"
    assert extract_content(directory, "a.ofd", build_ofd(page)).skip_reasons == ("needs_ocr",)
    source = f'<!DOCTYPE Page [<!ENTITY e "text">]><Page>{build_text_object("&e;", 0, 0)}</Page>'
    content = extract_content(directory, "b.ofd", build_ofd("", parts={"Doc_0/Page.xml": source}))
    assert (content.text, content.error_key) == ("", "damaged")


@pytest.mark.skipif(not find_spec("rapidocr"), reason="OCR is not installed")
def test_scanned_ofd_page_is_recognized(directory):
    image, image_file = Image.new("RGB", (480, 160), "white"), io.BytesIO()
    ImageDraw.Draw(image).text((30, 50), "Garden receipt", fill="black", font_size=40)
    image.save(image_file, "PNG")
    media = '<MultiMedia ID="5"><MediaFile>scan.png</MediaFile></MultiMedia>'
    parts = {
        "Doc_0/Resources.xml": f'<Res BaseLoc="Res">{media}</Res>',
        "Doc_0/Res/scan.png": image_file.getvalue(),
    }
    (directory / "a.ofd").write_bytes(build_ofd('<ImageObject ResourceID="5"/>', parts=parts))
    content = next(extract_segments(str(directory / "a.ofd"), "ofd", 1000, with_ocr=True))
    assert content.text.strip() == "Garden receipt"
    assert [box.text for box in decode_layout(content.layout)] == ["Garden receipt"]
