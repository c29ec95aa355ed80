"""The total and its currency."""

from decimal import Decimal

import pytest

from tests.paperwork.field_helpers import extract_from_layout, extract_from_text
from tui.paperwork.extraction.money import find_chinese_capital_amounts


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("Total TTC 4 355,86 €", "4355.86", "EUR"),
        ("Total TTC 4\u202f355,86\xa0€", "4355.86", "EUR"),
        ("Total: £1,234.50", "1234.50", "GBP"),
        ("Gesamtbetrag 1.234,50 EUR", "1234.50", "EUR"),
        ("Total CHF 1’234.50", "1234.50", "CHF"),
        ("Total Fr. 80.–", "80.00", "CHF"),
        ("Grand Total ₹1,23,456.00", "123456.00", "INR"),
        ("Total Rs. 1,500/-", "1500.00", "INR"),
        ("（小写）¥89.90", "89.90", "CNY"),
        ("總計：NT$1,280", "1280", "TWD"),
        ("統一編號 12345678\n總計 350元", "350", "TWD"),
        ("ありがとう\n合計 ¥1,280", "1280", "JPY"),
        ("Total Rp 125.000", "125000", "IDR"),
        ("Total KWD 12.500", "12.500", "KWD"),
        ("Do zapłaty: 1 230,00 zł", "1230.00", "PLN"),
        ("Att betala 1 250 kr", "1250", "SEK"),
        ("Total 45,00 kr", "45.00", ""),
        ("ABN 11 222 333 444\nTotal $45.00", "45.00", "AUD"),
        ("All amounts in CAD\nTotal $45.00", "45.00", "CAD"),
        ("Total (RM): 18.80", "18.80", "MYR"),
        ("Birch Sdn Bhd\nTotal $45.00", "45.00", ""),
        ("Total 45.00", "45.00", ""),
        ("BLUE PEN 2.00\nTotal 2.00", "2.00", ""),
        ("Total credit -€45.00", "-45.00", "EUR"),
        ("GRANDTOTAL 1O.5O", "10.50", ""),
        ("T0TAL  10 00", "10.00", ""),
        ("TOTALRM12.50", "12.50", "MYR"),
        ("T O T A L  12. 50", "12.50", ""),
        ("TOTAL.......12.50", "12.50", ""),
        ("Total USD 100.00  EUR 92.00", "100.00", "USD"),
    ],
)
def test_reads_notation(text, amount, currency):
    fields = extract_from_text(text)
    assert (fields.amount, fields.currency) == (amount, currency)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        # Tax
        ("Total 100.00\nVAT 20% 20.00\nTotal 120.00", "120.00"),
        ("Total 100.00\nVAT 20.00\nAmount due 120.00", "120.00"),
        ("Total 110.00\nTotal includes GST 10.00", "110.00"),
        ("Total 110.00\nGST included in total 10.00", "110.00"),
        ("Net total 100.00\nVAT total 20.00\nGross 120.00", "120.00"),
        ("Subtotal 100.00\nGST 6.00\nNet Total 106.00", "106.00"),
        ("Subtotal 100.00\nTax 6.00\n106.00", "106.00"),
        ("Total HT 100,00\nTotal TVA 20,00\nNet à payer 120,00", "120.00"),
        ("SUMME EUR 12,97\nMwSt  Netto  Brutto\nA 19%  4,20  5,00\nB 7%  7,45  7,97", "12.97"),
        ("Summe 12,97\nBrutto 19% 5,00\nBrutto 7% 7,97\nKarte 12,97", "12.97"),
        ("Razem  100,00  23,00  123,00", "123.00"),
        ("Total 53.00\nTax summary\nTotal  50.00  3.00", "53.00"),
        ("Base imponible 1.000,00\nIVA 210,00\nIRPF -150,00\nTotal 1.060,00", "1060.00"),
        ("TOTALE COMPLESSIVO 12,20\ndi cui IVA 2,20\nContanti 20,00\nResto 7,80", "12.20"),
        ("Total (19% VAT) 119.00\nThank you", "119.00"),
        ("Totaal incl. 21% btw € 121,00\nBtw € 21,00", "121.00"),
        ("Total for this invoice in US dollars $45.00", "45.00"),
        ("TOTAL 53.00\nTOTALTAX 3.00", "53.00"),
        ("Total excl. VAT 50.00\nTotal tax 3.00\nTotai 53.00", "53.00"),
        ("Net VAT Total\n100.00 20.00 120.00", "120.00"),
        ("Net  VAT  Gross\n100.00  20.00  120.00\n10.00  0.50  10.50", ""),
        ("Total HT\nTVA 20 %\nTotal TTC\n1 890,00 €\n378,00 €\n2 268,00 €", "2268.00"),
        ("Total HT 600,00 €\nTVA non applicable\nCapital 10 000 €", "600.00"),
        ("Total incl. tax 23.01\nTotal exempt 12.00\nTotal payable 35.01", "35.01"),
        # Payment
        ("Total 17.40\nCash 20.00\nChange 2.60", "17.40"),
        ("Total 17.40\nTotal paid 20.00\nChange due 2.60", "17.40"),
        ("Tea 7.40\nCake 10.00\n17.40\nCash 20.00\nChange 2.60", "17.40"),
        ("Tea 7.40\nCake 10.00\nCash 17.40", "17.40"),
        ("Total 50.00\nCash 20.00\nVisa 30.00", "50.00"),
        ("Total 50.00\nGift card 20.00\nVisa 30.00", "50.00"),
        ("Total 50.00\nAmount paid 50.00\nBalance due 0.00", "50.00"),
        ("Milk 3.50\nTax 0.00\n**** BALANCE 3.50\nYou saved 12.00", "3.50"),
        ("合计：72.30\n优惠：5.00\n实付：67.30", "67.30"),
        ("应收：67.30\n实收：100.00\n找零：32.70", "67.30"),
        ("支付成功\n-36.50\n商户全称 青山文具店", "36.50"),
        ("You paid $18.20 to Birch Cafe", "18.20"),
        ("Received from Ann Lee the sum of £650.00 for rent", "650.00"),
        ("Thank you for your gift of $250.00, which we received today.", "250.00"),
        # Rounding and tips
        ("Total 60.31\nRounding -0.01\nRM 60.30", "60.30"),
        ("Grand total 60.31\nRounding 0.01\nTotal 60.30", "60.30"),
        ("Total 42.00\nTip 8.00\nTotal 50.00", "50.00"),
        ("Amount 42.00\nTip 8.00\nVisa 50.00", "50.00"),
        (
            "Total 42.00\nSuggested tip\n18%: Tip 7.56 Total 49.56\n20%: Tip 8.40 Total 50.40",
            "42.00",
        ),
        ("Total 9.02\nRounding adjustment -.02\nRounding 9.00", "9.00"),
        ("Total 18.40\nSubtotal 14.00\nFee 2.40\nTip 2.00\nVisa 16.40\nVisa 2.00", "18.40"),
        # Deposits and earlier balances
        ("Total amount after tax 118.00\nReceived 50.00\nBalance 68.00", "118.00"),
        ("Total 1,000.00\nDeposit paid 300.00\nBalance due 700.00", "1000.00"),
        ("Total 1,000.00\nDeposit 500.00\nAmount due 500.00", "1000.00"),
        ("Amount due 700.00\nTotal 1,000.00\nLess payment 300.00\nAmount due 700.00", "1000.00"),
        ("Total 110.00\nPrevious balance 500.00\nTotal due 610.00", "110.00"),
        ("Previous balance 40.00\nNew charges 55.00\nTotal 95.00", "55.00"),
        ("Subtotal 100.00\nVAT 20.00\nDeposit 50.00\nBalance due 70.00", ""),
        ("Gesamtbetrag 119,00\nZahlbetrag mit 2% Skonto 116,62", "119.00"),
        # Quantities and sections
        ("Total qty 3.00\nTotal 2.50", "2.50"),
        ("TOTAL:  400PCS  USD5,600.00", "5600.00"),
        ("Total items 14\nTotal 9.80", "9.80"),
        ("Total  150  750.00", "750.00"),
        ("Bolts 150.00\nTotal 2 150.00", "150.00"),
        ("Total labour 200.00\nTotal parts 80.00\nTotal 280.00", "280.00"),
        ("Total 200.00\nTotal 80.00\nTotal 280.00", "280.00"),
        ("Description  Qty  Total\nBolts  2  8.00\nNuts  1  3.00", ""),
        ("Total 10.00\nTotal 12.00", ""),
        ("合计 ¥100.00 ¥13.00\n价税合计（大写）壹佰壹拾叁圆整 ¥113.00", "113.00"),
        ("价税合计（大写）壹佰壹拾叁圆整 （小写）¥118.00", ""),
        ("今收到 房租\n人民币（大写）叁仟伍佰元整", "3500.00"),
    ],
)
def test_chooses_total(text, expected):
    assert extract_from_text(text).amount == expected


def test_reads_total_under_its_heading():
    fields = extract_from_layout(
        *[("Imponibile", 100, 500), ("IVA", 400, 500), ("Totale documento", 700, 500)],
        *[("430,00", 100, 520), ("94,60", 400, 520), ("€ 524,60", 740, 520)],
    )
    assert fields.amount == "524.60"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("柒仟零壹拾捌圆捌角叁分", "7018.83"),
        ("壹万零陆佰圆整", "10600"),
        ("拾貳萬參仟元整", "123000"),
        ("壹佰元零伍分", "100.05"),
    ],
)
def test_reads_chinese_capitals(text, expected):
    assert find_chinese_capital_amounts(text) == {Decimal(expected)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Total £200.00\nExcl. VAT: £200.00\nIncl. VAT (20%): £240.00", "240.00"),
        ("Total £240.00\nExcl. VAT: £200.00\nIncl. VAT (20%): £40.00", "240.00"),
        ("青禾茶铺\n-18.00\n订单金额  ¥20.00\n优惠  ¥2.00", "18.00"),
        ("Logo design  £900.00\nLess deposit  £200.00\nBalance due  £700.00", "900.00"),
        ("Logo  £500.00\nCards  £400.00\nLess deposit  £200.00\nBalance due  £700.00", ""),
        ("Previous balance  $30.00\nWater  $40.00\nSewer  $24.10\nAmount due  $94.10", ""),
        (
            "Previous balance $30.00\nPayment received -$30.00\nWater $40.00\nAmount due $40.00",
            "40.00",
        ),
        ("Amount due  $50.00\nAmount due after June 3  $55.00", "50.00"),
        ("Total includes GST 6%  7.40\nCash  10.00\nChange  2.60", "7.40"),
        ("Total  7.40\nTotal includes GST  0.42\nCash  10.00\nChange  2.60", "7.40"),
        ("Audit  300.00\nFiling  100.00\nVAT 20%  80.00\nOur charge  480.00", "480.00"),
        ("账单日期  本期费用\n2025年6月1日  88.00元", "88.00"),
        ("Wartość faktury 61,50 zł\nZaległość 10,00 zł\nDo wpłaty 71,50 zł", "61.50"),
        ("Total $15.00\nSubtotal $10.00\nFee $2.00\nTip $3.00\nVisa $12.00\nVisa $3.00", "15.00"),
        ("Total before discount $50.00\nDiscount -$5.00\nTotal after discount $45.00", "45.00"),
    ],
)
def test_total_is_distinguished_from_related_amounts(text, expected):
    assert extract_from_text(text).amount == expected
