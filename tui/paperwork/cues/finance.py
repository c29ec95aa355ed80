"""Cues for statements, tax documents, payslips and insurance documents."""

from tui.paperwork.cues.table import CueTable

STATEMENT = CueTable(
    titles="""
    bank statement, account statement, statement of account, card statement, savings statement
    checking statement, brokerage statement, investment statement, mortgage statement, e-statement
    loan statement, pension statement, portfolio statement, monthly statement, quarterly statement
    transaction history, Kontoauszug, Depotauszug, Kreditkartenabrechnung, relevé de compte
    relevé bancaire, extrait de compte, relevé de carte, relevé d'opérations, estado de cuenta
    extracto, resumen de cuenta, estratto conto, extrato, fatura do cartão, rekeningafschrift
    rekeningoverzicht, bankafschrift, wyciąg, kontoutdrag, kontoudtog, kontoutskrift, tiliote
    výpis z účtu, hesap özeti, ekstresi, rekening koran, penyata akaun, sao kê
    对账单, 月结单, 银行流水, 交易流水, 信用卡账单, 账户明细, 流水明细, 交易明细清单, 交易明细表
    账户交易明细, 综合结单, 历史明细, 信用卡电子账单, 信用卡消费明细
    bijschrijvingen, to-date statement, annual benefit statement, superannuation statement
    financial account statement, Vermögensaufstellung, Umsatzübersicht, movimientos de cuenta
    """,
    ambiguous_titles="""
    statement, your statement, annual statement, account summary, account activity, relevé
    afschrift, Umsätze, 交易明细, 结单
    """,
    strong="""
    opening balance, closing balance, beginning balance, ending balance, previous balance
    new balance, statement period, statement date, brought forward, carried forward, credit limit
    minimum payment, available credit, withdrawals, paid out, money in, money out, start balance
    statement balance, running balance, available balance, portfolio value, total debits
    minimum due, minimum amount due, last statement, balance b/f, balance c/f, total credits
    alter Kontostand, neuer Kontostand, Kontostand, alter Saldo, neuer Saldo, Anfangssaldo, Endsaldo
    Buchungstag, Wertstellung, ancien solde, nouveau solde, solde précédent, solde créditeur
    solde au, solde initial, solde final, saldo anterior, saldo inicial, saldo final, fecha valor
    saldo actual, pago mínimo, saldo iniziale, saldo finale, data valuta, saldo atual, lançamentos
    beginsaldo, eindsaldo, vorig saldo, nieuw saldo, oud saldo, saldo początkowe, saldo końcowe
    ingående saldo, utgående saldo, počáteční zůstatek, konečný zůstatek, saldo awal, saldo akhir
    期初余额, 期末余额, 账户余额, 上期余额, 本期余额, 最低还款, 信用额度, 账单日, 到期还款日
    对方户名, 对方账号, 承前结余, 上期结余, 记账日, 本期应还, 户口结余, 最低应缴
    循环利息, 循环信用
    ending value, beginning value, account value, total contributions, interest earned, end balance
    """,
    weak="""
    balance, deposits, debit, credit, interest, account number, sort code, IBAN, ATM, transfer, bank
    direct debit, standing order, transactions, overdraft, dividend, paid in, Saldo, Lastschrift
    Gutschrift, Überweisung, Dauerauftrag, Valuta, solde, virement, prélèvement, retrait, libellé
    movimientos, cargos, abonos, banco, movimenti, addebito, accredito, PIX, incasso
    余额, 支出, 收入, 存入, 摘要, 交易日期, 卡号, 户名, 转账, 利息, 银行, 结余, 提款
    statement, holdings, market value, dividends, shares, contributions, purchases, payments
    """,
)

TAX = CueTable(
    titles="""
    tax return, tax assessment, notice of assessment, tax statement, tax certificate, tax notice
    tax calculation, tax summary, tax year overview, tax bill, tax transcript, tax code notice
    end of year certificate, self assessment, VAT return, PAYG payment summary, Form 1040, Form W-2
    Form W-4, Form W-9, Form 1099, Form 1098, Form 16, P60, P45, P11D, SA302, IR8A, tax declaration
    statement of remuneration paid, withholding certificate, business activity statement
    Steuerbescheid, Einkommensteuerbescheid, Steuererklärung, Einkommensteuererklärung
    Lohnsteuerbescheinigung, Steuerbescheinigung, Jahressteuerbescheinigung, Grundsteuerbescheid
    Umsatzsteuer-Voranmeldung, Veranlagungsverfügung, Lohnausweis, avis d'impôt, avis d'imposition
    déclaration des revenus, déclaration de revenus, avis de cotisation, taxe foncière
    taxe d'habitation, declaración de la renta, certificado de retenciones, declaración anual
    impuesto sobre la renta, Modelo 100, Modelo 303, dichiarazione dei redditi, certificazione unica
    Modello 730, F24, imposto de renda, imposto sobre a renda, informe de rendimentos
    declaração de ajuste anual, declaração de rendimentos, belastingaangifte, jaaropgave, jaaropgaaf
    inkomstenbelasting, voorlopige aanslag, aanslagbiljet, PIT-37, PIT-11, zeznanie podatkowe
    inkomstdeklaration, slutskattebesked, skattemelding, årsopgørelse, daňové přiznání, SPT tahunan
    完税证明, 纳税记录, 纳税申报表, 纳税证明, 税收缴款书, 报税表, 评税通知书, 扣缴凭单, 所得税申报表
    结算申报书, 汇算清缴, 自行纳税申报, 纳税清单, 税缴款书, 源泉征收票, 确定申告书
    """,
    strong="""
    Internal Revenue Service, Department of the Treasury, OMB No, HMRC, HM Revenue, IRAS
    Canada Revenue Agency, Australian Taxation Office, Inland Revenue, Income Tax Department
    taxable income, adjusted gross income, filing status, unique taxpayer reference, Form 1040
    assessment year, year of assessment, chargeable income, tax payable, assessed value, taxpayer
    Paperwork Reduction Act, attachment sequence, payer's TIN, recipient's TIN, tax file number
    Finanzamt, zu versteuerndes Einkommen, Veranlagung, Festsetzung, Einspruch, Einkommensteuer
    finances publiques, revenu fiscal de référence, numéro fiscal, revenu imposable, foyer fiscal
    Agencia Tributaria, base liquidable, cuota íntegra, declarante, Agenzia delle Entrate
    reddito complessivo, imposta lorda, sostituto d'imposta, Receita Federal, ano-calendário
    rendimentos tributáveis, Autoridade Tributária, Belastingdienst, verzamelinkomen, Skatteverket
    urząd skarbowy, podatnika, Skatteetaten, Skattestyrelsen
    应纳税所得额, 应纳税额, 税款所属, 税务机关, 应退税额, 已缴税额, 实缴, 综合所得, 课税年度
    纳税义务人, 扣缴义务人, 国税局, 税种, 应课税, 入库日期
    council tax, property tax, PAYG withholding, income tax withheld, tax deducted at source
    Kapitalertragsteuer, Grundsteuer, Steueramt, steuerbares Einkommen, Revenu Québec, LHDN
    """,
    weak="""
    tax year, income tax, tax, income, deductions, refund, withheld, IRS, social security number
    wages, allowance, capital gains, schedule, property tax, Steuernummer, Einkünfte, Bescheid
    Solidaritätszuschlag, Werbungskosten, impôt, revenus, déclarant, IRPF, ejercicio, retenciones
    contribuyente, IRPEF, contribuente, redditi, imposto, contribuinte, aanslag, inkomen, podatek
    个人所得税, 纳税人, 税务局, 申报, 扣除, 免税额, 所得, 税款
    """,
)

PAYSLIP = CueTable(
    titles="""
    payslip, pay stub, paycheck stub, salary slip, wage slip, pay advice, earnings statement
    pay statement, salary statement, statement of earnings, payroll statement, salary advice
    Gehaltsabrechnung, Lohnabrechnung, Entgeltabrechnung, Verdienstabrechnung, Bezügemitteilung
    Lohnzettel, Abrechnung der Brutto/Netto-Bezüge, bulletin de paie, bulletin de salaire
    fiche de paie, bulletin de paye, décompte de salaire, nómina, recibo de nómina, recibo de sueldo
    recibo de salarios, recibo individual justificativo, liquidación de sueldo, busta paga, cedolino
    prospetto paga, holerite, contracheque, recibo de vencimento, recibo de pagamento de salário
    demonstrativo de pagamento, loonstrook, salarisstrook, salarisspecificatie, loonfiche
    pasek wynagrodzenia, lönespecifikation, lönebesked, lønseddel, lønnsslipp, palkkalaskelma
    výplatní páska, bordrosu, slip gaji, penyata gaji, phiếu lương
    工资单, 工资条, 薪资单, 薪资条, 工资明细, 薪资明细, 薪酬明细, 薪金单, 粮单, 给与明细
    """,
    strong="""
    net pay, gross pay, pay period, pay date, total deductions, basic salary, basic pay, net salary
    gross earnings, total earnings, take home pay, YTD, gross salary, employee ID, employee no
    employee number, Personalnummer, Personal-Nr, Steuerklasse, Auszahlungsbetrag, Nettoverdienst
    Gesamtbrutto, Bruttolohn, Nettolohn, Grundgehalt, salaire brut, salaire de base, net imposable
    cotisations salariales, net à payer avant impôt, total devengado, líquido a percibir, devengos
    salario base, total deducciones, percepciones, netto in busta, totale competenze, paga base
    totale trattenute, total de descontos, total de vencimentos, líquido a receber, brutoloon
    nettoloon, loonheffing, wynagrodzenie zasadnicze, bruttolön, nettolön, månadslön, gaji pokok
    基本工资, 实发工资, 应发工资, 实发合计, 应发合计, 实发金额, 岗位工资, 绩效工资, 扣款合计, 本薪
    实领, 底薪, 基本薪金, 员工编号
    """,
    weak="""
    employee, employer, earnings, deductions, overtime, year to date, hours, pension, tax code, PAYE
    national insurance, Medicare, social security, superannuation, provident fund, allowance, salary
    Lohnsteuer, Kirchensteuer, Rentenversicherung, Krankenversicherung, Arbeitslosenversicherung
    CSG, URSSAF, congés, retraite, salarié, IRPF, trabajador, antigüedad, INPS, IRPEF, TFR, INSS
    FGTS, vakantiegeld, ZUS, 公积金, 养老保险, 医疗保险, 失业保险, 个税, 加班费, 工号, 部门, 津贴
    补贴, 奖金, 劳保, 健保, 强积金
    basic, gross, net, CPF, EPF, HRA, bonus, Gehalt, Lohn, Pflegeversicherung, salaire, sueldo
    """,
)

INSURANCE = CueTable(
    titles="""
    insurance policy, policy schedule, certificate of insurance, insurance certificate
    certificate of motor insurance, certificate of liability insurance, policy declarations
    declarations page, schedule of insurance, insurance schedule, policy document, policy wording
    policy summary, insurance card, insurance renewal, policy renewal, insurance contract
    certificate of currency, evidence of coverage, explanation of benefits, summary of benefits
    insurance claim, insurance identification card, policy certificate, proof of insurance
    Versicherungsschein, Versicherungspolice, Versicherungsvertrag, Versicherungsbestätigung
    Versicherungsbedingungen, Polizze, attestation d'assurance, contrat d'assurance
    police d'assurance, certificat d'assurance, póliza, contrato de seguro, certificado de seguro
    polizza, certificato di assicurazione, contratto di assicurazione, apólice, polisblad
    verzekeringspolis, verzekeringsbewijs, polisa, försäkringsbrev, forsikringsbevis, poliçesi
    pojistná smlouva, polis asuransi, 保险单, 保单, 保险合同, 保险凭证, 投保单, 保险条款, 保险证
    保险契约, 理赔通知书, 续保通知
    confirmation of cover, confirmation of coverage, certificate of cover, cover note
    """,
    ambiguous_titles="""
    renewal notice, declarations, car insurance, home insurance, travel insurance, life insurance
    health insurance, motor insurance, pet insurance, conditions particulières, avis d'échéance
    """,
    strong="""
    policy number, policy no, policyholder, named insured, sum insured, sum assured, policy period
    period of insurance, period of cover, total premium, annual premium, underwritten by, insurer
    deductible, no claims, policy term, life assured, compulsory excess, voluntary excess
    Versicherungsnehmer, Versicherungssumme, Versicherungsscheinnummer, Versicherungsbeginn
    Selbstbeteiligung, Versicherungsschutz, Deckungssumme, Versicherungsteuer, numéro de police
    souscripteur, assureur, cotisation annuelle, sociétaire, tomador del seguro, asegurado
    suma asegurada, número de póliza, prima neta, coberturas, contraente, assicurato, massimale
    franchigia, segurado, seguradora, franquia, polisnummer, verzekeringnemer, eigen risico
    verzekerd bedrag, ubezpieczony, suma ubezpieczenia, försäkringstagare, självrisk, sigortalı
    投保人, 被保险人, 保险期间, 保险金额, 保单号, 保险单号, 保险责任, 免赔额, 要保人, 受保人
    """,
    weak="""
    insurance, insured, premium, policy, coverage, cover, excess, claim, claims, exclusions, renewal
    liability, beneficiary, endorsement, Versicherung, Beitrag, Haftpflicht, Jahresbeitrag
    assurance, assuré, garanties, franchise, sinistre, responsabilité civile, seguro, prima
    franquicia, siniestro, premio, assicurazione, sinistro, verzekering, premie, dekking, składka
    保险, 保费, 保险费, 受益人, 理赔, 保障, 保额, 承保, 险种
    """,
)
