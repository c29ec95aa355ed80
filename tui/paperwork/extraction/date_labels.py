"""The labels of dates, by what the date is. The phrases are model-written."""

from enum import Enum, auto

from tui.paperwork.extraction.labels import LabelTable


class DateRole(Enum):
    ISSUE = auto()
    TITLE = auto()  # the document's name, as in "Invoice 12 of 5 March"
    DATE = auto()
    TRANSACTION = auto()  # on a receipt, this is when it was issued
    ORDER = auto()
    UNRELATED = auto()


DATE_LABELS = LabelTable(
    {
        DateRole.ISSUE: """invoice date, inv date, date of invoice, invoiced on, issue date,
            date of issue, date issued, issued, issued on, bill date, billing date, billed on,
            receipt date, document date, doc date, statement date, tax point, tax date, pay date,
            report date, notice date, letter date, credit note date, signed on, date signed,
            rechnungsdatum, rechnungs und lieferdatum, rechnungs lieferdatum, belegdatum,
            rechnungs und leistungsdatum, ausstellungsdatum, ausgestellt, date de facture,
            date de la facture, date facture, date de facturation, date d emission, emise le,
            emis le, etabli le, fecha de factura, fecha factura, fecha de la factura, emision,
            expedicion, data fattura, data documento, data della fattura, emissione, emessa il,
            emissao, data da fatura, factuurdatum, datum factuur, wystawienia, fakturadatum,
            fakturadato, laskun paiva, laskun pvm, vystaveni, tarikh invois, tarikh bil,
            tanggal faktur, fatura tarihi, 开票日期, 开票时间, 開票日期, 发票日期, 發票日期,
            开具日期, 開立日期, 填开日期, 账单日, 帳單日, 出账日, 结单日, 結單日, 签发日期,
            簽發日期, 签订日期, 签订时间, 簽訂日期, 签署日期, 签约日期, 出单日期, 签单日期,
            发放日期, 报告日期, 発行日, 請求日""",
        DateRole.TITLE: """invoice, receipt, credit note, rechnung, quittung, gutschrift, facture,
            avoir, factura, recibo, fattura, ricevuta, documento, fatura, factuur, faktura""",
        DateRole.DATE: """date, dated, dt, date time, datum, fecha, data, dato, dnia, pvm,
            paivamaara, paivays, tarikh, tanggal, tgl, tarih, 日期, 时间, 時間, 日付, 日時""",
        DateRole.TRANSACTION: """paid, date paid, paid on, payment date, date of payment,
            transaction, purchase, purchased, sale date, date of sale, sold, received, kaufdatum,
            zahlungsdatum, bezahlt, paye le, date de paiement, achat, fecha de pago, compra,
            data pagamento, data de pagamento, betaald, sprzedazy, 交易, 支付时间, 付款时间,
            付款日期, 支付日期, 消费, 消費, 结账, 結帳, 收款日期, 销售时间, 收费""",
        DateRole.ORDER: """order, ordered, order placed, po date, booked, booking, printed, print,
            generated, created, bestell, bestellung, auftrag, commande, pedido, ordine, encomenda,
            besteld, orderdatum, zamowienia, 下单, 订单, 訂單, 訂購, 打印, 列印, 创建""",
        DateRole.UNRELATED: """due, duedate, pay by, payable, pay before, before, until, by,
            expiry, expires, expiration, exp, valid, delivery, delivered, delv, deliver, ship,
            shipped, shipping, despatch, dispatch, supply, service date, date of service, period,
            from, through, thru, start, end, ending, since, next, previous, last, renewal, renews,
            birth, dob, born, arrival, departure, depart, check in, check out, travel, effective,
            return, returns, warranty, reading, joined, joining, hire, original invoice, revised,
            fallig, falligkeit, zahlbar, zahlungsziel, bis, spatestens, liefer, lieferung,
            leistung, zeitraum, gultig, geburt, anreise, abreise, beginn, eintritt, echeance,
            limite, avant, livraison, periode, jusqu, prestation, naissance, prelevement,
            prochaine, vencimiento, vence, vto, entrega, periodo, hasta, antes, nacimiento, cargo,
            scadenza, entro, consegna, ddt, nascita, vencimento, validade, vervaldatum, vervaldag,
            uiterlijk, voor, leverdatum, levering, termin, platnosci, dostawy, okres, forfall,
            forfallo, forfald, forfalder, betalingsfrist, betalningsdatum, leverans, erapaiva,
            splatnosti, tempoh, tempo, sebelum, 到期, 截止, 截至, 有效, 期限, 期间, 期間, 周期,
            账期, 还款, 繳款, 缴费期, 繳費期, 最后, 请于, 請於, 交货, 送货, 发货, 出貨, 送达, 出生,
            verlangert, verlangerung, renouvel, renovacion, rinnovo, 续费, 續費,
            入住, 离店, 退房, 乘车, 出发, 生效, 入职, 起止, 支払期, 納品""",
    }
)
