"""The labels of amounts, by what the amount is. The phrases are model-written."""

import re
from enum import Enum, auto

from tui.paperwork.extraction.labels import LabelTable, count_unmatched_letters


class AmountRole(Enum):
    GRAND_TOTAL = auto()
    TOTAL = auto()
    DUE = auto()
    PAID = auto()
    AMOUNT = auto()
    CARD = auto()
    CASH = auto()
    CHANGE = auto()
    NET = auto()
    TAX = auto()
    SURCHARGE = auto()  # a tip, a fee or shipping
    DISCOUNT = auto()
    ROUNDING = auto()
    CARRIED = auto()  # a deposit or an earlier balance: it changes what is due, not the total
    UNRELATED = auto()
    INCLUDING = auto()
    EXCLUDING = auto()
    NONE = auto()


STATED_TOTAL_ROLES = (AmountRole.GRAND_TOTAL, AmountRole.TOTAL, AmountRole.DUE)
PAYMENT_ROLES = (AmountRole.PAID, AmountRole.CARD, AmountRole.CASH)
AMOUNT_LABELS = LabelTable(
    {
        AmountRole.GRAND_TOTAL: """grand total, invoice total, total invoice, invoice amount,
            invoice value, order total, bill total, bill amount, receipt total, gross total,
            total gross, gross amount, rounded total, total rounded, total amt rounded,
            total after adj, total after rounding, total after tax, amount after tax, final total,
            after tax, after vat, after gst, this month s charges, total this month,
            total this bill, total this invoice, current charges, new charges, charges this period,
            total credit, gesamtbetrag, rechnungsbetrag, rechnungssumme, rechnungstotal, endbetrag,
            endsumme, gesamtsumme, bruttosumme, bruttobetrag, gross, brutto, ttc, total general,
            total facture, montant total, total factura, importe total, totale fattura,
            totale documento, totale complessivo, importo totale, valor total da nota, total geral,
            total do documento, total da fatura, factuurbedrag, factuurtotaal, totaalbedrag,
            eindtotaal, fakturabelopp, fakturatotal, totalbelopp, totalbelop, suma pln,
            jumlah besar, jumlah keseluruhan, genel toplam, 价税合计, 價稅合計, 小写, 小寫, 总计,
            總計, 含税总, 含稅總, 含税合计, 发票金额, 發票金額, 本期费用, 本期費用, 請求金額,
            税込, wartosc faktury, kwota faktury, montant de la facture, valor da fatura,
            total after discount, charges for this period, total charges for this period,
            totale bolletta, total de la factura""",
        AmountRole.TOTAL: """total, totals, tolal, tota, totl, tot, totalrm, total amount,
            total price, total sales, total sale, total cost, total charges, total fare,
            total fees, total value, nett total, summe, gesamt, gesamtpreis, totale, totaal,
            totalt, summa, sum, i alt, yhteensa, razem, suma, ogolem, celkem, osszesen, toplam,
            jumlah, valor total, 合计, 合計, 总额, 總額, 总金额, 總金額, 总价, 總價, 共计, 共計,
            总共, lacznie, 총액, 합계""",
        AmountRole.DUE: """amount due, total due, balance due, balance, due, payable, to pay,
            please pay, amount owing, net payable, net amount payable, zu zahlen, zahlbetrag,
            zahlungsbetrag, a payer, net a payer, a regler, montant du, a pagar, da pagare,
            netto a pagare, totale dovuto, te betalen, te voldoen, do zaplaty, att betala,
            a betale, til betaling, at betale, maksettava, k uhrade, perlu dibayar, 应付, 應付,
            应收, 應收, 应缴, 應繳, pagare, do wplaty, en notre faveur, you owe""",
        AmountRole.PAID: """paid, amount paid, total paid, you paid, received, charged,
            amount charged, total charged, payment, amount received, sum of, bezahlt, gezahlt,
            paye, regle, pagado, pagato, importo pagato, pagamento, pago, betaald, zaplacono,
            betalt, dibayar, 实付, 實付, 实收, 實收, 支付金额, 付款金额, 交易金额, 支付成功,
            交易成功, 消费金额, 已付, 領収金額""",
        AmountRole.AMOUNT: """amount, amt, fare, price, betrag, preis, fahrpreis, montant, prix,
            importe, monto, importo, valor, bedrag, kwota, belopp, belop, belob, amaun, 金额, 金額,
            票价, 票價""",
        AmountRole.CARD: """visa, mastercard, amex, card, debit, credit card, eftpos, contactless,
            maestro, nets, upi, paypal, karte, kartenzahlung, girocard, carte, cb, tarjeta, carta,
            bancomat, pagamento elettronico, cartao, multibanco, pix, pin, pinnen, karta, kort,
            bankaxept, dankort, twint, 微信, 支付宝, 银行卡, 信用卡, 刷卡""",
        AmountRole.CASH: """cash, tendered, tender, bar, bargeld, gegeben, especes, efectivo,
            entregado, contanti, contante, dinheiro, numerario, contant, gotowka, kontant, tunai,
            现金, 現金, 預り, 預かり""",
        AmountRole.CHANGE: """change, ruckgeld, wechselgeld, zuruck, rendu, monnaie, cambio,
            vuelto, resto, troco, wisselgeld, terug, reszta, vaxel, tillbaka, tilbake, byttepenge,
            baki, kembali, kembalian, 找零, 找赎, 找續, 找回, お釣, 釣銭""",
        AmountRole.NET: """subtotal, sub tot, item total, items total, taxable, pre tax,
            zwischensumme, netto, nettobetrag, nettosumme, positionssumme, warenwert, sous total,
            ht, htva, base, imponible, imponibile, subtotale, neto, iliquido, subtotaal, delsumma,
            delsum, veroton, 小计, 小計, 不含税, 未稅, 銷售額, 商品总, 商品金额, 原价, 税抜""",
        AmountRole.TAX: """tax, taxes, vat, gst, hst, pst, qst, sst, cgst, sgst, igst, mwst, ust,
            steuer, umsatzsteuer, mehrwertsteuer, tva, tps, tvq, taxe, iva, igic, impuesto,
            imposta, imposte, imposto, icms, btw, ptu, podatek, moms, mva, alv, dph, kdv, cukai,
            ppn, 税额, 稅額, 税金, 稅金, 營業稅, 增值税, 消費税""",
        AmountRole.SURCHARGE: """tip, tips, gratuity, service charge, serv charge, svc, service,
            surcharge, shipping, delivery, postage, freight, handling, fee, trinkgeld, versand,
            zuschlag, zuschlage, pourboire, livraison, frais, propina, envio, mancia, spedizione,
            bollo, coperto, gorjeta, frete, fooi, verzendkosten, napiwek, dricks, frakt, 服务费,
            服務費, 运费, 運費, 配送费, 打包费, 小费""",
        AmountRole.DISCOUNT: """discount, disc, coupon, promo, promotion, savings, saving, saved,
            withholding, rabatt, nachlass, abschlage, remise, reduction, descuento, dto, retencion,
            irpf, sconto, ritenuta, desconto, korting, rabat, diskaun, diskon, 优惠, 優惠, 折扣,
            折让, 立减, 满减, 值引, 値引""",
        AmountRole.ROUNDING: """rounding, round off, rounded off, round, adj, adjustment, rundung,
            arrondi, redondeo, arrotondamento, arredondamento, afronding, zaokraglenie, avrundning,
            oresavrundning, oresutjamning, avrunding, afrunding, pembundaran, 抹零, 舍入""",
        AmountRole.CARRIED: """deposit, advance, prepaid, prepayment, down payment, already paid,
            paid to date, retainer, previous, prior balance, last bill, brought forward,
            balance forward, opening balance, past due, overdue, arrears, payment received,
            payments received, payments, credit applied, gift card, store credit, anzahlung,
            abschlagszahlung, vorauszahlung, bereits, ubertrag, acompte, deja, precedent, anticipo,
            anterior, acconto, adiantamento, aanbetaling, reeds, zaliczka, forskott, 定金, 订金,
            訂金, 押金, 预付, 預付, 上期, 前期, zaleglosc, poprzedni, nadplata, geleistete""",
        AmountRole.UNRELATED: """qty, quantity, pcs, pieces, total items, total item, items sold,
            item count, number of, no of, units, weight, hours, points, litres, liters, gallons,
            kwh, unit price, suggested, remaining, card balance, limit, minimum, if paid, late,
            ytd, year to date, exchange rate, menge, anzahl, gewicht, punkte, skonto, einzelpreis,
            quantite, nombre, capital, capitale, cantidad, puntos, quantita, qtd, qtde, tributos,
            aantal, ilosc, antal, kuantiti, 数量, 數量, 件数, 件數, 积分, 積分, 余额, 餘額, 单价,
            單價, 点数, 點數, data used, total usage""",
        AmountRole.INCLUDING: """incl, inc, including, inclusive, included, with, inkl, inklusive,
            einschl, mit, comprises, compris, avec, incluido, con, com, c iva, incluso, inclusa,
            inclusief, z vat, termasuk, 含税, 含稅""",
        AmountRole.EXCLUDING: """excl, exc, ex, excluding, excluded, exclusive, before, without,
            exkl, ohne, hors, avant, sin, sem, senza, escluso, esclusa, exclusief, bez, ekskl, eks,
            sebelum""",
    }
)
_TAX_SHARE_LABELS = LabelTable(
    {
        True: """includes, included in, of which, davon, enthalten, darin, dont, di cui, waarvan,
            w tym, varav, 其中"""
    }
)
_NET_LABELS = LabelTable({True: "net"})
ITEM_HEADINGS = LabelTable(
    {
        True: """description, item, items, product, qty, quantity, unit price, rate, hours,
            beschreibung, bezeichnung, artikel, menge, designation, quantite, qte, descripcion,
            concepto, cantidad, descrizione, quantita, descricao, qtd, omschrijving, aantal, nazwa,
            anzahl, einzelpreis, prix unitaire, precio unitario, prezzo unitario,
            ilosc, antal, 数量, 數量, 单价, 單價, 名称, 品名, 项目"""
    }
)
_MISREAD_TOTAL = re.compile(r"(?i)\b(?:\wotal|t\wtal|to\wal|tot\wl|tota\w)\b")
_QUANTITY = re.compile(r"(?i)\d+ ?(?:pcs|pieces|items?|units?)\b")
_LATE_AMOUNT = re.compile(r"(?i)(?:due|pay|payable) after (?!tax|vat|gst|disc|round|adj)")
_TAX_RATE_NOTE = re.compile(r"\([^)]*%")
_MAX_UNKNOWN_LETTERS = 24  # more than this is a sentence or an item, not a label
# If a label has several roles, the earliest here decides: "total discount" is a discount.
_ROLE_PRECEDENCE = (
    *(AmountRole.UNRELATED, AmountRole.CHANGE, AmountRole.CARRIED, AmountRole.NET),
    *(AmountRole.DISCOUNT, AmountRole.TAX, AmountRole.ROUNDING, AmountRole.SURCHARGE),
    *(AmountRole.CASH, AmountRole.GRAND_TOTAL, AmountRole.DUE, AmountRole.PAID),
    *(AmountRole.TOTAL, AmountRole.CARD, AmountRole.AMOUNT),
)
_SUM_ROLES = (AmountRole.GRAND_TOTAL, AmountRole.TOTAL, AmountRole.DUE, AmountRole.PAID)


def classify_amount_label(label: str) -> AmountRole:
    label = _MISREAD_TOTAL.sub("total", _QUANTITY.sub("", label))
    matches = AMOUNT_LABELS.find_matches(label)
    if not matches:
        return AmountRole.NET if _NET_LABELS.find_matches(label) else AmountRole.NONE
    if _LATE_AMOUNT.search(label):  # it includes a late fee
        return AmountRole.UNRELATED
    roles = [match.role for match in matches]
    if _TAX_SHARE_LABELS.find_matches(label) and roles[0] is not AmountRole.GRAND_TOTAL:
        return AmountRole.TAX
    if count_unmatched_letters(label, matches) > _MAX_UNKNOWN_LETTERS:
        return AmountRole.NONE
    if AmountRole.EXCLUDING in roles:
        return AmountRole.NET
    is_sum_first = roles[0] in (*_SUM_ROLES, AmountRole.AMOUNT)
    if AmountRole.INCLUDING in roles and AmountRole.NET not in roles:
        if is_sum_first or roles[-1] in _SUM_ROLES:
            return AmountRole.DUE if AmountRole.DUE in roles else AmountRole.GRAND_TOTAL
    elif roles[0] in _SUM_ROLES and _TAX_RATE_NOTE.match(label[matches[0].end :].lstrip()):
        return roles[0]  # "Total (VAT 20%)"
    role = next((role for role in _ROLE_PRECEDENCE if role in roles), AmountRole.NONE)
    if role in (AmountRole.TOTAL, AmountRole.AMOUNT) and _NET_LABELS.find_matches(label):
        return AmountRole.AMOUNT  # "Net total" is before tax in Britain and after it in Asia
    return role
