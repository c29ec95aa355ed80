"""Cues for documents that resemble a kind but have none. They compete with the kinds."""

from tui.paperwork.cues.table import CueTable

# Quotes, orders, delivery notes, menus and price lists.
OFFER = CueTable(
    titles="""
    quote, quotation, estimate, pro forma, proforma invoice, purchase order, sales order, order form
    delivery note, packing slip, packing list, dispatch note, delivery order, delivery docket
    goods received note, bill of lading, waybill, menu, price list, rate card, catalogue, catalog
    proposal, wine list, remittance advice, expense report, timesheet, bill of materials
    Angebot, Kostenvoranschlag, Lieferschein, Bestellung, Auftragsbestätigung, Speisekarte
    Getränkekarte, Preisliste, Proformarechnung, devis, bon de commande, bon de livraison, tarifs
    facture pro forma, liste de prix, presupuesto, cotización, orden de compra, albarán
    nota de entrega, lista de precios, factura proforma, preventivo, ordine di acquisto, listino
    documento di trasporto, fattura proforma, orçamento, pedido de compra, guia de remessa, cardápio
    tabela de preços, offerte, pakbon, inkooporder, prijslijst, menukaart, oferta, zamówienie
    cennik, offert, följesedel, tilbud, prislista, nabídka, dodací list, penawaran, surat jalan
    报价单, 报价表, 报价书, 估价单, 采购单, 采购订单, 订购单, 送货单, 发货单, 出货单, 出库单, 装箱单
    菜单, 价目表, 价格表, 形式发票, 报销单, 见积书, 纳品书, 注文书
    """,
    ambiguous_titles="order, pedido, ordine, commande, la carte, carta, prices, pricing, 订单",
    strong="""
    pro forma, quote valid, quotation valid, estimate number, delivery note number, goods received
    quote number, quote no, quotation no, quotation number, this quote, this quotation, quote date
    this estimate, estimate no, not an invoice, not a tax invoice, this purchase order, qty ordered
    qty shipped, qty delivered, received in good condition, starters, appetizers, desserts, mains
    prices subject to change, Angebotsnummer, dieses Angebot, freibleibend, Ware erhalten
    Vorspeisen, Hauptgerichte, bon pour accord, validité du devis, entrées, entrantes, postres
    validez de la oferta, antipasti, validità dell'offerta, offertenummer, sobremesas
    报价有效期, 报价日期, 收货人签字, 交货日期, 凉菜, 热菜, 主食
    """,
    weak="valid until, valid for, gültig bis, valable, válido hasta, geldig tot, 有效期, 签收",
)

# Writing that discusses a subject, and is not a record of it.
COMMENTARY = CueTable(
    titles="""
    minutes, meeting notes, agenda, memo, memorandum, newsletter, press release, blog, FAQ
    checklist, to-do list, todo, shopping list, recipe, annual report, quarterly report
    financial statements, balance sheet, budget, business plan, brochure
    privacy policy, expense policy, travel policy, personal statement, mission statement
    Protokoll, Tagesordnung, Pressemitteilung, Geschäftsbericht, Ratgeber, procès-verbal
    compte rendu de réunion, ordre du jour, communiqué de presse, acta, orden del día, verbale
    ata de reunião, notulen, protokół, 会议纪要, 会议记录, 议程, 年度报告, 季度报告, 半年度报告
    研究报告, 工作总结, 周报, 新闻稿, 攻略, 管理制度, 管理办法, 待办, 食谱, 招股说明书
    testing notes, release notes, team notes, trip notes, project plan, status report, case study
    terms of service, terms of use, 调研报告, 项目计划
    """,
    ambiguous_titles="notes, opinion, news, diary, journal, timetable, 笔记, 日记, 通知, 公告",
    strong="""
    attendees, action items, apologies, next meeting, meeting adjourned, matters arising, min read
    posted by, posted on, staff writer, share this, read more, subscribe to, leave a comment
    told reporters, experts say, spokesperson, tablespoons, preheat, Teilnehmer, anwesend
    Redaktion, étaient présents, asistentes, aanwezig, 参会人员, 出席人员, 会议时间, 主持人, 记者
    责任编辑, 小编, 投资评级, 分析师, 董事会, 上市公司
    """,
    weak="said, says, discussed, agreed, tips, how to, for example, why, 讨论, 表示, 例如",
)

# Letters, job advertisements and certificates, which share their vocabulary with resumes.
APPLICATION = CueTable(
    titles="""
    cover letter, covering letter, letter of recommendation, reference letter, job description
    job posting, resignation letter, letter of resignation, academic transcript
    certificate of completion, Anschreiben, Bewerbung, Motivationsschreiben, Arbeitszeugnis
    Stellenanzeige, lettre de motivation, offre d'emploi, carta de presentación, oferta de empleo
    lettera di presentazione, carta de apresentação, sollicitatiebrief, motivatiebrief, vacature
    list motywacyjny, 求职信, 自荐信, 推荐信, 招聘, 招聘启事, 职位描述, 成绩单
    """,
    strong="""
    dear hiring, writing to apply, to apply for, my resume, my CV, my application, your company
    for your consideration, for considering, express my interest, we are looking for, we offer
    how to apply, ideal candidate, we are hiring, bewerbe ich mich, Vorstellungsgespräch, wir bieten
    ma candidature, mi candidatura, minha candidatura, mia candidatura, 贵公司, 应聘, 任职要求
    岗位职责
    about the role, about you, you will be, apply now, equal opportunity, to whom it may concern
    Ihre Aufgaben, Ihr Profil, profil recherché, se ofrece, se requiere, 薪资待遇
    """,
    weak="dear, sincerely, position, interview, sehr geehrte, madame, estimado, 尊敬的, 此致",
)

# Course material, which shares its vocabulary with papers and with its subject.
COURSEWORK = CueTable(
    titles="""
    lecture, lecture notes, class notes, course notes, study notes, revision notes, reading notes
    syllabus, homework, problem set, exercise sheet, final exam, quiz, lesson plan, study guide
    essay, call for papers, Vorlesung, Übungsblatt, Klausur, Mitschrift, notes de cours
    travaux dirigés, apuntes, appunti, lezione, notas de aula, 讲义, 课堂笔记, 课程笔记, 读书笔记
    学习笔记, 教案, 作业, 试卷, 教学大纲, 课件
    """,
    strong="""
    lecture, homework, office hours, learning objectives, next class, midterm, final exam, lecturer
    Vorlesung, Wintersemester, Sommersemester, 课后, 思考题, 知识点, 本节课, 期末考试
    """,
    weak="exercise, exercises, instructor, semester, week, course, recap, 例题, 练习, 复习",
)
