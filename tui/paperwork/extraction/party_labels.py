"""Words that mark a name as the seller's or the buyer's, or text as no name. Model-written."""

import re
from enum import Enum, auto

from tui.paperwork.extraction.labels import LabelTable


class PartyRole(Enum):
    SELLER = auto()
    BUYER = auto()
    NAME = auto()


PARTY_LABELS = LabelTable(
    {
        PartyRole.SELLER: """seller, vendor, exporter, supplier, issued by, issuer, sold by, from,
            bill from, billed from, billed by, invoice from, receipt from, your receipt from,
            merchant, service provider, payee, paid to, insurer, employer, verkaufer, lieferant,
            rechnungssteller, rechnungsersteller, aussteller, verkauft von, arbeitgeber, vendeur,
            fournisseur, emetteur, vendu par, prestataire, employeur, emisor, datos del emisor,
            proveedor, vendido por, fornitore, cedente, cedente prestatore, mittente, venduto da,
            emitente, fornecedor, prestador, prestador de servicos, leverancier, verkoper,
            sprzedawca, wystawca, saljare, leverantor, selger, salger, myyja, dodavatel, penjual,
            销售方, 销售方信息, 销方, 销货单位, 销货方, 销售单位, 开票方, 开票单位, 填开单位,
            收款单位, 收款方, 商户, 商户全称, 商家, 店铺, 卖方, 賣方, 供应商, 供應商, 供方, 營業人,
            商店""",
        PartyRole.BUYER: """buyer, customer, client, bill to, billed to, billing address,
            invoice to, invoiced to, invoice address, invoice for, issued to, sold to, ship to,
            shipped to, shipping address, deliver to, delivery address, service address, consignee,
            recipient, to, attn, attention, party, guest, patient, tenant, employee, insured,
            policyholder, account holder, received from, prepared for, payer, kaufer, kunde,
            empfanger, rechnungsempfanger, leistungsempfanger, warenempfanger, rechnungsadresse,
            rechnungsanschrift, lieferadresse, lieferanschrift, rechnung an, an, auftraggeber,
            acheteur, destinataire, facture a, adresse de facturation, adresse de livraison,
            cliente, datos del cliente, receptor, facturar a, comprador, destinatario, cessionario,
            committente, spett le, spettabile, intestatario, adquirente, tomador, exmo, klant, aan,
            factuuradres, afleveradres, nabywca, odbiorca, kund, kopare, fakturaadress, kjoper,
            asiakas, odberatel, kepada, pelanggan, 购买方, 购买方信息, 购方, 购货单位, 买方, 買方,
            買受人, 客户, 客戶, 付款方, 付款单位, 交款单位, 交款人, 收货人, 抬头""",
        PartyRole.NAME: """name, company, company name, details, information, nom, raison sociale,
            nombre, razon social, nome, razao social, denominazione, ragione sociale, naam, nazwa,
            firma, 名称, 名稱""",
    }
)
# Text that is made of these alone is a title, a heading or a greeting.
HEADING_WORDS = LabelTable(
    {
        True: """invoice, tax, vat, gst, receipt, bill, cash, sale, sales, simplified, official,
            commercial, proforma, credit, note, statement, account, of, your, our, the, for, and,
            original, duplicate, copy, customer, merchant, recipient, page, paid, payment, order,
            confirmation, summary, details, guest, check, folio, welcome, thank you, thanks, date,
            number, no, total, subtotal, amount, due, description, item, qty, quantity, price,
            payslip, pay, slip, earnings, salary, policy, insurance, certificate, schedule,
            contract, agreement, ticket, boarding pass, donation, rent, service, monthly, bank,
            card, numero, da, del, di, prefeitura, tipo, cliente, client, rechnung,
            handelsrechnung, quittung, kassenbon, method, visa, mastercard, carte, bancaire,
            sans contact, terminal, debit, approved, cardholder, successful, transaction,
            kartenzahlung, kassenbeleg, beleg, kundenbeleg, gutschrift, kontoauszug, seite, nr,
            datum, ihre, willkommen, herzlich, vielen dank, facture, recu, de, caisse, avoir,
            releve, bienvenue, merci, factura, simplificada, recibo, electronica, bienvenido,
            gracias, fattura, ricevuta, scontrino, fiscale, documento, commerciale, fatura, nota,
            fiscal, cupom, factuur, kassabon, faktura, paragon, fiskalny, oryginal, kvitto,
            kvittering, lasku, kuitti, invois, resit, 电子, 電子, 发票, 發票, 普通, 专用, 增值税,
            统一, 統一, 證明聯, 收据, 收據, 收款, 小票, 销售, 购物, 结账单, 账单, 帳單, 对账单,
            凭证, 详情, 订单, 訂單, 交易, 明细, 支付成功, 交易成功, 交易明細, 欢迎光临, 歡迎光臨,
            unit, units, rate, hours, cost, net, gross, product, code, accounts, department,
            payable, 工资单, 工资条, 保险单, 合同, 領収書, 領収証, 請求書"""
    }
)
# These patterns match folded text.
LEGAL_FORM = re.compile(
    r"""(?:(?<=[ ,.)])(?:
        ltd|limited|llc|l\.l\.c|llp|inc|incorporated|corp|corporation|plc|pty|pte|pvt|lda|ltda
      | gmbh|mbh|ag|kg|ohg|gbr|ug|eg|e\.[ ]?[kv]|sarl|s\.a\.r\.l|sasu?|s\.a\.s|eurl|s\.?l\.?u?|s\.?a
      | s\.?r\.?l|s\.?p\.?a|s\.?n\.?c|b\.?v|n\.?v|v\.?o\.?f|ab|a/?s|asa|aps|oyj?|s\.r\.o|kft|eireli
      | de[ ]c\.?v|sp\.?[ ]?z[ ]?o\.?[ ]?o|sp\.[ ]?[jk]|bhd|berhad|s/b|co
    )|sdn\.?[ ]?bhd|gmbh)(?![a-z\d-])\.?
    |有限(?:责任)?公司|株式会社""",
    re.VERBOSE,
)
TRADE_WORD = re.compile(
    r"\b(?:enterprises?|trading|company|group|services|solutions|stores?|shop|mart|market|bank"
    r"|supermarket|restaurante?|restoran|ristorante|trattoria|cafe|coffee|bakery|hotel|pharmacy"
    r"|bistro|grill"
    r"|hardware|studio|clinic|hospital|airlines?|airways|insurance|kedai|syarikat|perniagaan"
    r"|apotheke|backerei|boulangerie|pharmacie|farmacia|supermercado|versicherung|sparkasse"
    r"|\w*markt|mutual|laborator(?:y|ies)|university|council|motors?|garage|foods|books)\b"
    r"|公司|[店厂廠馆館行院社局]$|超市|商场|餐厅|餐廳|中心|银行|銀行"
)
ADDRESS = re.compile(
    r"\b(?:street|st|road|rd|avenue|ave|lane|drive|blvd|suite|floor|level|unit|box|rue|chemin"
    r"|boulevard|calle|avda|avenida|av|plaza|via|viale|piazza|corso|rua|ul|jalan|jln|lot|no)\b.*\d"
    r"|\d.*\b(?:street|st|road|rd|avenue|ave|lane|ln|drive|dr|way|blvd|floor|rue|chemin|boulevard)\b"
    r"|^\d{1,4} [a-z ]{3,24} (?:yard|court|close|square|place|terrace|crescent|quay|row)\b"
    r"|(?:strasse|strase|str\.|weg|platz|allee|gasse|straat|laan|gatan|vagen|vej|veien|gade) ?\d"
    r"|\b(?:jalan|jln|jl|taman|bandar)\b|\b(?:nsw|vic|qld|wa|sa|tas|act) \d{4}"
    r"|\b[a-z]{1,2}\d\d? \d[a-z]{2}\b|\b\d{4,6},? [a-z]{3}|[a-z],? \d{5}\b"
    r"|[路街道].{0,8}\d+ ?[号號]"
)
CONTACT = re.compile(r"@|www\.|https?:|\b(?:tel|phone|fax|telefon|e-?mail)\b|电话|電話|地址")
# The issuer's registration, which is printed in its letterhead or its footer.
REGISTRATION = re.compile(
    r"\b(?:abn|acn|nzbn|uen|gstin|gst (?:id|no|reg)|vat (?:id|no|reg|number)|registered|reg\.? no"
    r"|company (?:no|number|reg)|ein|ust-?id\w*|steuernummer|st\.?-?nr|hrb|uid|siret|siren|rcs|cif"
    r"|nif|nipc|rfc|cnpj|p\.? ?iva|partita iva|kvk|nip|org\.? ?nr|cvr|y-tunnus)\b|統一編號|統編"
)
# A company number in parentheses, as it follows a registered name: "(Co. No. 123456-A)".
COMPANY_NUMBER = re.compile(r"\([a-z .:]{0,16}\d{5,12}(?:-?[a-z])?\)")
HONORIFIC = re.compile(
    r"(?:mr|mrs|ms|miss|herrn?|frau|familie|monsieur|madame|mme|sra?|sig|sig\.ra|dhr|mevr"
    r"|dear|hi|hello|gent\.mo|gent\.ma|egr|sehr geehrte[rs]?|guten tag|hallo"
    r"|bonjour|estimad[oa]s?|gentile|prezad[oa]|geachte)(?:[. ]|$)"
    r"|尊敬的|亲爱的|.{1,4}(?:先生|女士|小姐)|.{1,20}(?:様|御中)$"
)
# This line comes under the name of the company that the document is addressed to.
ATTENTION_LINE = re.compile(r"(?:attn|attention|fao|t\.a\.v|z\. ?hd?|a l'attention|att|a/c)\b")
# This line comes above that name: a title without a name, or the department that pays.
ADDRESSEE_LINE = re.compile(r"herrn?|frau|monsieur|madame|accounts (?:payable|department)")
# On the receipt for one of these, "From" is followed by a place.
TRIP_WORD = re.compile(r"\b(?:fare|trip|ride|flight|journey|pick-?up|passenger|departure|taxi)\b")
# A row with one of these names a third party, such as the bank that takes the payment.
THIRD_PARTY = re.compile(
    r"\b(?:iban|bic|swift|bank ?(?:name|details|:)|bankverbindung|banque ?:|powered by|formerly"
    r"|licensee|c/o|dear)\b|开户|開戶"
)
