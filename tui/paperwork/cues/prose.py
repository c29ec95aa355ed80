"""Cues for contracts, academic papers and manuals."""

from tui.paperwork.cues.table import CueTable

CONTRACT = CueTable(
    titles="""
    agreement, contract, lease, deed, memorandum of understanding, statement of work, NDA
    offer of employment, terms of employment, promissory note, Vertrag, Mietvertrag, Arbeitsvertrag
    Kaufvertrag, Darlehensvertrag, Dienstleistungsvertrag, Werkvertrag, Rahmenvertrag, Vereinbarung
    Untermietvertrag, Wohnraummietvertrag, Geheimhaltungsvereinbarung, Aufhebungsvertrag
    Vertraulichkeitsvereinbarung, contrat, bail d'habitation, bail commercial, convention de stage
    accord de confidentialité, compromis de vente, contrato, acuerdo de confidencialidad, convenio
    contratto, accordo di riservatezza, scrittura privata, overeenkomst, huurovereenkomst
    arbeidsovereenkomst, koopovereenkomst, huurcontract, umowa, avtal, hyresavtal, anställningsavtal
    kontrakt, lejekontrakt, leiekontrakt, arbeidsavtale, smlouva, sopimus, sözleşmesi, perjanjian
    hợp đồng, 合同, 协议, 协议书, 合同书, 合约, 合约书, 契约, 契约书, 租约
    """,
    ambiguous_titles="offer letter, addendum, amendment, avenant, acuerdo, accordo, acordo",
    strong="""
    this agreement, this contract, this lease, the parties agree, by and between, hereinafter
    in witness whereof, governing law, entire agreement, either party, agree as follows
    both parties, the landlord shall, the supplier shall, the contractor shall, in consideration of
    now therefore, hereby agrees, severability, hereto, hereunder, the tenant shall, entered into
    the employee shall, governed by the laws, it is agreed, other party, dieses Vertrages
    dieses Vertrags, Vertragsparteien, nachfolgend, Kündigungsfrist, salvatorische Klausel
    Schriftform, Mietverhältnis, Arbeitsverhältnis, entre les soussignés, ci-après, présent contrat
    il a été convenu, lu et approuvé, deux exemplaires, presente contrato, reunidos, ambas partes
    en adelante, cláusulas, de una parte, presente contratto, si conviene, di seguito denominato
    letto confermato, doravante, presente instrumento, cláusula primeira, deze overeenkomst
    ondergetekenden, hierna te noemen, komen overeen, niniejszej umowy, zwanym dalej, detta avtal
    smluvní strany, pihak pertama, 甲方, 乙方, 本合同, 本协议, 本契约, 本合约, 违约责任, 一式两份
    双方同意, 争议解决, umowę sporządzono, zawarta w dniu, strony ustalają, kodeks cywilny
    w sprawach nieuregulowanych, dwóch egzemplarzach, jednobrzmiących, parterna, tato smlouva
    """,
    weak="""
    shall, party, parties, whereas, termination, term, breach, hereby, signature, signed, landlord
    tenant, effective date, confidential information, obligations, liability, notice, indemnify
    zwischen, Vermieter, Mieter, Kündigung, Unterschrift, Arbeitnehmer, Haftung, bailleur, locataire
    résiliation, préavis, durée, article, arrendador, arrendatario, cláusula, firma, partes, locador
    contratante, locatore, conduttore, parti, recesso, partijen, verhuurder, huurder, strony
    zawarta, pomiędzy, sprzedający, kupujący, najemca, wynajmujący, oświadcza
    双方, 签订, 违约, 出租, 承租, 盖章, 签字, 解除, 约定, 期限
    """,
)

PAPER = CueTable(
    titles="""
    doctoral thesis, master's thesis, bachelor's thesis, PhD thesis, dissertation, Masterarbeit
    Bachelorarbeit, thèse de doctorat, tesis doctoral, tesi di laurea, proefschrift, 学位论文
    毕业论文
    """,
    ambiguous_titles="""
    research article, original article, original research, review article, working paper, preprint
    technical report
    """,
    strong="""
    et al, in this paper, this paper, we propose, we present, we show, we describe, related work
    arXiv, DOI, proceedings of, journal of, corresponding author, index terms, in this study
    our results, we introduce, partial fulfillment, materials and methods, we find that, ISSN
    in diesem Beitrag, Schlüsselwörter, Literaturverzeichnis, cet article, mots-clés, este artículo
    bibliographie, bibliografía, referências, bibliography, acknowledgments, acknowledgements
    palabras clave, este artigo, palavras-chave, parole chiave, słowa kluczowe, kata kunci
    关键词, 关键字, 参考文献, 中图分类号, 文献标识码, 文献标志码, 基金项目, 本文提出, 结果表明
    JEL, JEL classification, JEL codes, MSC classification, CCS concepts
    收稿日期, 学报, 本研究, 通讯作者
    """,
    weak="""
    abstract, introduction, keywords, references, university, department of, institute, method
    methods, results, conclusion, theorem, lemma, algorithm, experiments, figure, section, IEEE, ACM
    hypothesis, literature, Zusammenfassung, Einleitung, Universität, résumé, université, resumen
    introducción, universidad, resumo, introdução, universidade, introduzione, università
    摘要, 引言, 结论, 本文, 大学, 实验, 方法, 研究
    """,
)

MANUAL = CueTable(
    titles="""
    manual, user guide, user's guide, owner's guide, quick start, quick start guide, setup guide
    installation guide, operating instructions, instructions for use, assembly instructions
    installation instructions, reference guide, administrator guide, getting started guide
    assembly guide, fitting instructions, operating guide, Aufbauanleitung, istruzioni di montaggio
    instruction booklet, user instructions, care guide, developer guide, quick reference
    Bedienungsanleitung, Gebrauchsanweisung, Gebrauchsanleitung, Betriebsanleitung, Handbuch
    Benutzerhandbuch, Montageanleitung, Kurzanleitung, Installationsanleitung, mode d'emploi
    manuel d'utilisation, notice d'utilisation, guide d'utilisation, manuel de l'utilisateur
    notice de montage, guide de démarrage, guía del usuario, guía de usuario, instrucciones de uso
    guía rápida, manuale, istruzioni per l'uso, guida rapida, guia do usuário, handleiding
    gebruiksaanwijzing, gebruikershandleiding, instrukcja obsługi, bruksanvisning, brugsanvisning
    käyttöohje, návod k použití, návod k obsluze, kullanım kılavuzu, buku panduan, hướng dẫn sử dụng
    使用说明, 使用说明书, 产品说明书, 用户手册, 使用手册, 操作手册, 用户指南, 安装指南, 快速入门
    使用指南, 操作指南, 安装说明, 操作说明, 取扱说明书,
    开发人员指南, 开发指南, 开发者指南, 管理员指南, 入门指南, 维修手册, 使用者手册
    参考手册, 安装手册
    """,
    ambiguous_titles="instructions, getting started, synopsis, Anleitung, 说明书",
    strong="""
    this manual, troubleshooting, safety instructions, read all instructions, before first use
    electric shock, package contents, what's in the box, factory settings, factory reset, this guide
    press and hold, save these instructions, cleaning and maintenance, this appliance, power button
    Sicherheitshinweise, Lieferumfang, Inbetriebnahme, Fehlerbehebung, Reinigung und Pflege
    bestimmungsgemäße, consignes de sécurité, dépannage, première utilisation, ce manuel
    instrucciones de seguridad, solución de problemas, este manual, primer uso, questo manuale
    risoluzione dei problemi, avvertenze di sicurezza, instruções de segurança, deze handleiding
    veiligheidsinstructies, problemen oplossen, 本说明书, 本手册, 故障排除, 安全注意事项, 常见故障
    包装清单, 恢复出厂, 长按, 指示灯, 本产品, 安全须知
    before use, before using, keep out of reach, user serviceable, 请仔细阅读, 清洁与保养, 清洁保养
    """,
    weak="""
    warning, caution, press, button, install, installation, settings, warranty, specifications, step
    maintenance, device, battery, unplug, do not, click, select, options, usage, default, LED
    Warnung, Achtung, Taste, drücken, Gerät, technische Daten, Garantie, appuyez, appareil, bouton
    avertissement, entretien, advertencia, pulse, botón, aparato, premere, pulsante, apparecchio
    pressione, aparelho, apparaat, knop, 警告, 注意, 电源, 按键, 安装, 保修, 设置, 点击, 请勿, 步骤
    parts, insert, tighten, damp cloth, tools required
    connect, assemble, screw, charge, power, mode, cleaning, 使用前, 注意事项, 清洁, 连接, 充电
    """,
)
