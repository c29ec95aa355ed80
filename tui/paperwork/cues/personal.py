"""Cues for resumes, tickets and medical records."""

from tui.paperwork.cues.table import CueTable

RESUME = CueTable(
    titles="""
    curriculum vitae, Lebenslauf, hoja de vida, currículo, życiorys, özgeçmiş, životopis
    daftar riwayat hidup, ansioluettelo, 简历, 履历, 履历表, 履历书, 职务经历书
    """,
    ambiguous_titles="resume, CV, curriculum, Europass",
    strong="""
    work experience, professional experience, employment history, work history, career history
    professional summary, career objective, technical skills, key skills, core competencies
    references available, relevant coursework, research experience, teaching experience
    Berufserfahrung, beruflicher Werdegang, Sprachkenntnisse, EDV-Kenntnisse, Schulbildung
    expérience professionnelle, expériences professionnelles, centres d'intérêt
    parcours professionnel, experiencia laboral, experiencia profesional, formación académica
    esperienza lavorativa, esperienze lavorative, esperienza professionale, esperienze professionali
    istruzione e formazione, experiência profissional, formação acadêmica, werkervaring
    doświadczenie zawodowe, arbetslivserfarenhet, erhvervserfaring, iş deneyimi, pengalaman kerja
    工作经历, 教育背景, 教育经历, 项目经历, 项目经验, 求职意向, 自我评价, 实习经历, 专业技能
    工作经验, 校园经历
    """,
    weak="""
    education, experience, skills, languages, certifications, LinkedIn, GitHub, bachelor, master
    BSc, MSc, PhD, GPA, university, present, intern, fluent, native, awards, interests, profile
    Ausbildung, Studium, Kenntnisse, Sprachen, Muttersprache, Abitur, formation, compétences
    expérience, langues, licence, educación, formación, experiencia, habilidades, idiomas
    istruzione, competenze, lingue, laurea, madrelingua, formação, competências, opleiding
    vaardigheden, talen, wykształcenie, umiejętności, utbildning, pendidikan
    本科, 硕士, 学士, 大学, 技能, 至今, 学历, 获奖, 证书, 专长
    """,
)

TICKET = CueTable(
    titles="""
    boarding pass, boarding card, e-ticket, electronic ticket, train ticket, rail ticket, bus ticket
    flight ticket, event ticket, concert ticket, admission ticket, entry ticket, cinema ticket
    ferry ticket, coach ticket, mobile ticket, itinerary receipt, e-ticket receipt, flight itinerary
    electronic ticket receipt, passenger receipt, electronic reservation slip, flight confirmation
    Bordkarte, Fahrkarte, Fahrschein, Eintrittskarte, Online-Ticket, Flugticket, billet, e-billet
    carte d'embarquement, tarjeta de embarque, pase de abordar, billete, carta d'imbarco, biglietto
    cartão de embarque, bilhete, instapkaart, vervoerbewijs, toegangsbewijs, treinkaartje, bilet
    karta pokładowa, biljett, billett, jízdenka, vstupenka, tiket
    登机牌, 登机证, 车票, 机票, 门票, 电子客票, 行程单, 入场券, 电影票, 船票, 演出票, 搭乘券, 乘车券
    """,
    ambiguous_titles="""
    ticket, tickets, your ticket, your tickets, itinerary, travel itinerary, booking confirmation
    admit one, entrada, ingresso, boleto, passagem, Buchungsbestätigung, 票券, 购票成功
    """,
    strong="""
    booking reference, booking ref, PNR, record locator, boarding time, gate closes, ticket number
    ticket no, passenger name, baggage allowance, admit one, general admission, doors open
    ticket type, boarding group, flight number, checked baggage, ticket holder, cabin bag, off-peak
    this ticket, these tickets, ticket price, valid for travel, scan at the entrance
    check-in closes, Sitzplatz, Zugbindung, Einlass, Buchungscode, Hinfahrt, einfache Fahrt
    Fluggast, Gleis, embarquement, ouverture des portes, référence de réservation, dossier voyage
    passager, localizador, pasajero, apertura de puertas, asiento, butaca, carrozza, passeggero
    posto unico, passageiro, assento, poltrona, zitplaats, reiziger, pasażer, penumpang
    检票, 二等座, 一等座, 硬座, 硬卧, 软卧, 登机口, 航班号, 座位号, 车次, 旅客姓名, 乘车, 当日当次
    承运人, 登机时间, 票价, 取票, 一人一票, 演出时间, 入场时间, 客票号码, 开车时间
    旅途愉快, 商务座, 无座, 始发
    """,
    weak="""
    passenger, seat, gate, flight, departure, departs, arrival, arrives, boarding, terminal, coach
    doors, stalls, tickets, ticket, airport, airline, baggage, booking, entry, cinema, screen
    station, platform, economy, class, fare, row, venue, adult, admission, non-transferable, section
    train, Abfahrt, Ankunft, Wagen, Klasse, Platz, Reihe, Flug, départ, arrivée, voiture, place
    siège, vol, classe, rang, salida, llegada, vuelo, puerta, coche, fila, partenza, arrivo, posto
    treno, volo, partida, chegada, voo, portão, vertrek, aankomst, stoel, odjazd, wagon, miejsce
    avgång, 座位, 航班, 出发, 到达, 舱位, 旅客, 车厢, 场次, 影厅, 入场, 改签, 退票, 看台, 站
    single, return, valid, rail, bus, ferry, museum, visitor, child, Erwachsene, adulte, 成人票
    """,
)

MEDICAL = CueTable(
    titles="""
    discharge summary, discharge letter, discharge instructions, medical report, medical record
    medical certificate, prescription, laboratory results, lab results, blood test results
    pathology report, radiology report, imaging report, MRI report, ultrasound report, X-ray report
    visit summary, clinic letter, referral letter, vaccination record, immunization record
    immunisation record, vaccination certificate, vaccination record card, consultation note
    progress note, operative report, patient summary, complete blood count, sick note, fit note
    provider notes, physician notes, clinical notes, doctor's note, SOAP note
    Arztbrief, Entlassungsbrief, Entlassungsbericht, Befund, Befundbericht, Laborbefund, Impfpass
    Arbeitsunfähigkeitsbescheinigung, ärztliches Attest, certificat médical, compte rendu opératoire
    compte rendu d'hospitalisation, compte rendu de consultation, compte rendu d'examen
    résultats d'analyses, informe médico, informe de alta, informe clínico, receta médica
    historia clínica, análisis clínicos, referto, lettera di dimissione, certificato medico
    ricetta medica, receituário, receita médica, atestado médico, relatório médico, hemograma
    ontslagbrief, verwijsbrief, karta informacyjna, wyniki badań, recepta
    病历, 处方, 处方笺, 检验报告, 检查报告, 体检报告, 出院小结, 出院记录, 诊断证明, 化验单, 诊断书
    诊断报告, 入院记录, 接种证, 接种记录, 病理报告, 病假证明
    """,
    ambiguous_titles="""
    lab report, laboratory report, test results, referral, ordonnance, Rezept, receta, laudo
    Laborbericht, informe de laboratorio, 报告单
    """,
    strong="""
    patient name, patient ID, MRN, NHS number, chief complaint, reference range, reference interval
    history of present illness, past medical history, attending physician, referring physician
    ordering physician, discharge date, date of admission, vital signs, hemoglobin, haemoglobin
    refills, twice daily, once daily, times daily, prescriber, clinical history, creatinine, HbA1c
    Anamnese, Diagnosen, Referenzbereich, Medikation, Leukozyten, Patientin, hémoglobine
    valeurs de référence, médecin traitant, prescripteur, comprimé, fois par jour, antécédents
    valores de referencia, motivo de consulta, comprimido, cada 8 horas, hemoglobina, leucocitos
    colegiado, valori di riferimento, anamnesi, emoglobina, huisarts, rozpoznanie
    主诉, 现病史, 既往史, 临床诊断, 门诊号, 住院号, 病历号, 参考范围, 参考区间, 医嘱, 血红蛋白
    白细胞, 出院诊断, 初步诊断, 送检, 用法用量, 检查所见, 科别
    patient reports, patient denies, patient presents, NKDA, no known drug allergies, PMHx, PMH
    review of systems, physical examination, attending provider
    radiologist, pathologist, sonographer, clinical indication, chest pain, follow up with your
    """,
    weak="""
    patient, diagnosis, date of birth, DOB, hospital, clinic, physician, doctor, Dr, mg, dose
    tablet, allergies, medication, medications, blood pressure, specimen, findings, impression
    cholesterol, glucose, vaccine, mmol, follow-up, Diagnose, Therapie, Arzt, Klinik, Praxis
    médecin, docteur, traitement, paciente, diagnóstico, tratamiento, médico, paziente, diagnosi
    terapia, ospedale, pacjent, 医院, 患者, 诊断, 科室, 医师, 医生, 性别, 年龄, 标本, 血压, 口服
    MRI, CT, X-ray, ultrasound, imaging, symptoms, treatment, nurse, GP, dental, lesion, Rx
    """,
)
