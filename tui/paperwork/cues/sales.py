"""Cues for invoices and receipts."""

from tui.paperwork.cues.table import CueTable

# Weak cues of any document that prices goods or services.
PRICING = """
total, subtotal, grand total, total amount, amount, qty, quantity, unit price, price, discount
VAT, GST, HST, SST, tax, sales tax, ABN, GSTIN, incl, excl
Summe, Gesamt, Gesamtbetrag, Zwischensumme, Betrag, Menge, Einzelpreis, MwSt, USt, netto, brutto
Umsatzsteuer, Mehrwertsteuer, TVA, TTC, HT, montant, quantité, qté, prix unitaire, sous-total, SIRET
IVA, importe, cantidad, precio, NIF, CIF, RFC, CUIT, RUT, NIT, totale, importo, quantità, prezzo
valor, quantidade, qtd, preço, CNPJ, totaal, subtotaal, BTW, bedrag, aantal, prijs, KvK
razem, suma, ilość, cena, NIP, PTU, moms, summa, totalt, belopp, antal, i alt, beløb, MVA, beløp
celkem, DPH, ALV, yhteensä, toplam, KDV, tutar, jumlah, harga, PPN, tổng cộng, thành tiền, đơn giá
合计, 总计, 小计, 金额, 单价, 数量, 税额, 税率, 总额, 折扣, 优惠, 消费税, 品名
"""

INVOICE = CueTable(
    titles="""
    invoice, tax invoice, e-invoice, credit note, credit memo, debit note, fee note, bill of supply
    electricity bill, gas bill, water bill, energy bill, utility bill, phone bill, mobile bill
    electric bill, broadband bill, internet bill, telephone bill, power bill, wireless bill
    Rechnung, Handelsrechnung, Schlussrechnung, Teilrechnung, Abschlagsrechnung, Jahresrechnung
    Honorarrechnung, Stromrechnung, Mobilfunkrechnung, Rechnungskorrektur, Korrekturrechnung
    Stornorechnung, Warenrechnung, Hotelrechnung, Honorarnote, facture, note d'honoraires, factura
    fattura, fatura, nota fiscal, DANFE, NFS-e, nota de crédito, nota di credito, factuur
    creditnota, faktura, faktúra, daňový doklad, lasku, számla, factură, faktur, invois, hóa đơn
    发票, 专用发票, 普通发票, 电子发票, 请款单, 付款通知书, 缴费通知单, 电费账单, 话费账单, 请求书
    arve, rēķins, sąskaita faktūra, račun, reikningur, commercial invoice, billing notice
    Gebührenbescheid, Beitragsrechnung, Kostennote, nota de débito, conta de energia, bolletta
    """,
    ambiguous_titles="""
    bill, your bill, guest folio, billing statement, Gutschrift, avoir, parcella, rachunek, tagihan
    账单, 缴费单, 缴费通知, 电费单, 水费单
    """,
    strong="""
    invoice number, invoice no, invoice date, invoice total, date of invoice, invoice period
    bill to, billed to, invoice to, amount due, balance due, total due, payment terms, net 30
    remit to, please remit, payment is due, payable within, bill date, bill number, billing period
    place of supply, reverse charge, checks payable to, meter reading, amount payable, please pay
    Rechnungsnummer, Rechnungs-Nr, Rechnung Nr, Rechnungsdatum, Rechnungsbetrag, Rechnungssumme
    Leistungsdatum, Leistungszeitraum, Zahlungsziel, zahlbar bis, zahlbar innerhalb, ohne Abzug
    Rechnungsempfänger, bitte überweisen, Skonto, numéro de facture, facture n°, date de facture
    date de facturation, date d'échéance, pénalités de retard, frais de recouvrement, facturé à
    número de factura, factura n°, fecha de factura, fecha de vencimiento, base imponible
    folio fiscal, CFDI, facturar a, fattura n, numero fattura, data fattura, codice destinatario
    totale fattura, totale documento, fatura n, data de vencimento, tomador de serviços
    natureza da operação, factuurnummer, factuurdatum, vervaldatum, betalingstermijn, factuurbedrag
    faktura nr, termin płatności, nabywca, data sprzedaży, fakturanummer, fakturanr, fakturadatum
    fakturadato, förfallodatum, förfallodag, forfallsdato, forfaldsdato, betalningsvillkor
    datum splatnosti, odběratel, laskun numero, eräpäivä, fatura no, fatura tarihi, jatuh tempo
    发票号码, 发票代码, 开票日期, 价税合计, 开票人, 销售方, 购买方, 销货单位, 购货单位, 付款期限
    缴费期限, 应缴金额, 发票日期, 发票编号, 请求金额
    n° factura, n° facture, Re-Nr, service address, service period, current charges, total payable
    """,
    weak="""
    due date, ship to, IBAN, BIC, SWIFT, sort code, bank details, bank transfer, PO number, kWh
    customer number, billing address, thank you for your business, HSN, CGST, Kundennummer
    Bankverbindung, Zahlungsbedingungen, fällig, échéance, virement, net à payer, total HT
    forma de pago, transferencia, vencimiento, imponibile, scadenza, bonifico, partita IVA
    vencimento, te betalen, sprzedawca, do zapłaty, att betala, bankgiro, dodavatel
    纳税人识别号, 开户行, 校验码, 复核, 收款人, 规格型号, 统一编号, 买受人
    """,
)

RECEIPT = CueTable(
    titles="""
    receipt, e-receipt, cash bill, cash sale, cash sales, cash memo, sales slip, proof of payment
    payment confirmation, Quittung, Kassenbon, Kassenbeleg, Kassenzettel, Kundenbeleg, Kaufbeleg
    Zahlungsbeleg, Zahlungsbestätigung, Bewirtungsbeleg, Tankbeleg, ticket de caisse, quittance
    recibo, factura simplificada, ticket de compra, ticket de venta, comprobante de pago
    boleta de venta, boleta electrónica, scontrino, ricevuta, documento commerciale, cupom fiscal
    nota fiscal de consumidor, DANFE NFC-e, ticket de carte bancaire
    NFC-e, fatura simplificada, comprovante de pagamento, kassabon, kwitantie, betalingsbewijs
    paragon fiskalny, kvitto, kvittering, kuitti, účtenka, nyugta, bon fiscal, makbuz, resit
    kwitansi, kuitansi, struk, biên lai, 收据, 小票, 收条, 购物凭证, 支付凭证, 付款凭证, 结账单
    签购单, 消费凭证, 交易凭证, 收款凭证, 电子发票证明联, 领收书, 领收证, 收银单
    """,
    ambiguous_titles="""
    reçu, reçu de paiement, reçu fiscal, Beleg, paragon, guest check, customer copy
    order confirmation, payment received, payment successful, 支付成功, 交易成功, 付款成功
    账单详情, 销售单, 消费明细, 交易明细, 结算单
    """,
    strong="""
    receipt number, receipt no, receipt date, amount paid, total paid, date paid, paid with
    received from, received with thanks, amount received, payment received, you paid, paid in full
    thanks for your payment, thank you for your payment, thank you for your purchase, charged to
    thanks for your order, thank you for your order, ending in, card ending, Zahlung erhalten
    thanks for riding, thank you for your donation, the sum of, Betrag erhalten, dankend erhalten
    Beleg-Nr, Belegnummer, montant payé, payé par, reçu de, la somme de, recibí de
    hemos recibido, recebemos de, la cantidad de, a quantia de, ricevuto da, ontvangen van
    recebi de, importe pagado, total pagado, valor pago, importo pagato, betaald met
    今收到, 兹收到, 交款单位, 交款人, 收款事由, 实付, 支付时间, 交易单号, 商户单号, 支付成功
    für deinen Einkauf, merci pour votre achat, gracias por tu compra
    grazie per il tuo acquisto, bedankt voor je aankoop
    收据编号, 收据号码, 付款时间
    """,
    weak="""
    order total, ordered on, sale, purchase, customer, auth, litres, guests, loyalty, savings
    cash, change, paid, Visa, Mastercard, Amex, debit, card, credit card, payment method, tip
    thank you, transaction, approved, store, table, server, items, order number, refund, pump
    bar, Karte, girocard, bezahlt, vielen Dank, Filiale, Tisch, carte bancaire, CB, merci, payé
    efectivo, tarjeta, gracias, cambio, mesa, contanti, grazie, resto, dinheiro, cartão, obrigado
    contant, pinnen, bedankt, karta, gotówka, kontant, kort, tack, tunai, nakit, terima kasih
    现金, 微信, 支付宝, 支付方式, 付款方式, 应收, 会员, 门店, 单号, 商品, 信用卡, 收款
    fuel, unleaded, diesel, parking, fare, fee, trip, ride, meal, service charge, 零钱, 商户
    """,
)

# Strong cues of a receipt, which also override the heading "Invoice".
POINT_OF_SALE = """
cashier, change due, tendered, cash tend, rounding, rounding adj, please come again, come again
thank you for shopping, thanks for shopping, thank you for dining, not returnable, served by
items sold, auth code, approval code, terminal ID, merchant ID, contactless, EFTPOS, dine in
take away, keep your receipt, retain this receipt, keep this receipt, item count, gratuity
Rückgeld, gegeben, Kasse, Bon-Nr, es bediente Sie, für Ihren Einkauf, für Ihren Besuch, TSE
Kartenzahlung, kontaktlos, caisse, rendu, espèces, sans contact, merci de votre visite, à bientôt
cajero, le atendió, entregado, gracias por su visita, gracias por su compra, vuelto, cassa
pagamento contante, pagamento elettronico, arrivederci, troco, volte sempre, wisselgeld, kassa
tot ziens, reszta, kasjer, växel, välkommen åter, kasir, kembali, kembalian, fiş no, para üstü
收银员, 收银, 找零, 找续, 实收, 谢谢惠顾, 欢迎光临, 欢迎再次光临, 欢迎下次光临, 多谢惠顾, 桌号
NFC-e, ticket client, ticket à conserver, Terminal-ID, Genehmigungs-Nr, cardholder copy
机号, 台号, 随机码, 钓り, お预り
"""
