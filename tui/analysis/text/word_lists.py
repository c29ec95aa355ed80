"""Model-written word lists in English and Chinese, compared as normalized terms."""

from tui.analysis.text.words import extract_normalized_terms, is_cjk
from tui.paperwork.document import KIND_DIRECTORY_NAMES

# Words in the default file names of scanners, cameras, browsers and chat apps.
DEFAULT_NAME_WORDS = frozenset(
    extract_normalized_terms(
        "scan scanned scanner scans doc document documents docx pdf file files new untitled "
        "unnamed noname copy of img image images pic picture photo dsc dscn dscf dcim pxl mvimg "
        "gopr dji vid video mov movie clip audio track recording rec voice memo screenshot "
        "screen shot at am pm capture download downloaded attachment export output print page "
        "book sheet workbook presentation spreadsheet text microsoft word excel worksheet "
        "powerpoint whats app wa we chat mmexport wx camera cam adobe tmp temp final edited "
        "draft version v p e fulltext jan feb mar apr may jun jul aug sep oct nov dec dzfp"
    )
)
CHINESE_DEFAULT_NAME_WORDS = (
    "企业微信 微信 图片 截图 截屏 屏幕 快照 照片 视频 录音 音频 音轨 扫描全能王 扫描件 扫描 新建 "
    "未命名 无标题 文本 文档 文件 工作簿 工作表 演示文稿 副本 附件 下载 最终版 终版 终稿 修改版 "
    "草稿 上午 下午"
).split()

# Words that are frequent in unrelated file names.
STOP_WORDS = DEFAULT_NAME_WORDS | frozenset(
    extract_normalized_terms(
        "a an the and or for to in on by from with without into about as is are be it its this "
        "that these not no all any my our your me we you how what when why who which do does "
        "can will use using get set add make create list show find check up out off over old "
        "last latest first one two more other misc stuff data info note notes test main index "
        "readme rev revised update updated signed backup part week day month year january "
        "february march april june july august september october november december setup "
        "install installer win x amd arm www com http https der die das und le la les de des el "
        "los"
        " ltd inc llc gmbh copyright license licence spdx identifier rights reserved introduction "
        "chapter section contents title name dear please have has had was were they their there "
        "than then also each some such only would should but between after before during"
    )
)
CHINESE_STOP_WORDS = (
    *CHINESE_DEFAULT_NAME_WORDS,
    *"关于 最新 最终 修改 定稿 我的 我们 根据 进行 以及 相关 情况 如下 名称 有限公司 公司".split(),
    *"的 与 及".split(),
    r"(?<=\d)[年月日]|第(?=\d)",
)

# Document types. Clustering gives them a low weight, so that project names take priority.
DOCUMENT_TYPE_WORDS = frozenset(
    extract_normalized_terms(
        "report plan budget summary slides deck proposal spec design review meeting agenda "
        "minutes"
        "schedule letter form project 报告 计划 方案 预算 总结 会议 纪要 项目 资料 说明"
    )
)

# Directory names that imply no topic.
GENERIC_DIRECTORY_NAMES = frozenset(
    " ".join(extract_normalized_terms(name))
    for name in (
        "misc,miscellaneous,other,others,unknown,unsorted,unsure,uncategorized,uncategorised,"
        "unclassified,general,various,stuff,random,none,null,n/a,untitled,folder,new folder,"
        "untitled folder,folder name,category,files,tmp,temp,new,old,其他,其它,杂项,未分类,未知,"
        "无,不确定,文件,文件夹,新建文件夹,临时"
    ).split(",")
)

# Maps the synonyms of a common directory name to the keywords of its files.
_TOPIC_TABLE = {
    "work job office 工作 公司": "meeting agenda minutes roadmap timesheet standup okr kpi "
    "quarterly client 周报 日报 月报 会议 纪要 述职 绩效 客户",
    "uni university college school study studies courses coursework 学习 学校 大学 课程": "lecture "
    "homework assignment syllabus thesis dissertation exam midterm seminar coursework semester "
    "课件 作业 讲义 论文 考试 期末 期中 试卷 课程",
    "personal private 个人 私人 生活": "passport birthday wedding family holiday vacation diary "
    "recipe prescription dentist 护照 身份证 生日 婚礼 家庭 日记 体检 病历 菜谱",
    "finance finances money 财务": "invoice receipt tax payslip bank 发票 收据 账单 报销 工资条",
    "invoices bills 发票 账单": "invoice rechnung facture factura 发票 账单",
    "receipts 收据": "receipt 收据 小票",
    "taxes 税务": "tax 个税 纳税 报税",
    "contracts 合同": "contract agreement lease 合同 协议",
    "travel trips 旅行 旅游 出行": "flight itinerary boarding hotel 机票 行程 酒店 车票 签证",
    "health medical 健康 医疗": "prescription dentist doctor vaccination 体检 病历 处方 疫苗",
    "cv resumes career 简历 求职": "cv resume résumé 简历",
    "screenshots 截图": "screenshot 截图 截屏 屏幕快照",
}
TOPIC_KEYWORDS = {
    name: extract_normalized_terms(keywords)
    for names, keywords in _TOPIC_TABLE.items()
    for name in extract_normalized_terms(names)
}

# Directory names that mean a kind, besides those in KIND_DIRECTORY_NAMES.
_KIND_SYNONYMS = {
    "invoice": "bills,rechnungen,factures,facturas,fapiao,账单,电子发票,發票",
    "receipt": "quittungen,kassenbons,recibos,小票,收據",
    "statement": "bank statements,kontoauszüge,银行对账单,银行流水,流水",
    "tax": "taxes,tax returns,tax forms,steuern,impôts,个税,报税,纳税",
    "contract": "agreements,verträge,contrats,contratos,协议,合约",
    "insurance": "insurance policies,versicherungen,保单",
    "payslip": "pay slips,pay stubs,paystubs,工资条,工资",
    "resume": "cv,cvs,résumés,lebenslauf",
    "paper": "research papers,文献",
    "ticket": "boarding passes,车票,机票,门票",
    "manual": "user manuals,user guides,手册,使用说明",
    "medical": "health,medical records,病历,健康,体检",
}
KIND_BY_DIRECTORY_NAME = {
    " ".join(extract_normalized_terms(name)): kind
    for kind, names in KIND_DIRECTORY_NAMES.items()
    for name in (*names, *_KIND_SYNONYMS[kind].split(","))
}

# Common first names that are not also common nouns, places or products.
FIRST_NAMES = frozenset(
    extract_normalized_terms(
        "aaron adam ahmed alan albert alex alexander ali alice amanda amy ana andrea andrew andy "
        "angela ann anna anne anthony antonio barbara ben benjamin betty bob brandon brenda brian "
        "carlos carol caroline catherine charles charlie chris christine christopher claire dan "
        "daniel dave david deborah dennis diana donald donna dorothy edward elena elizabeth emily "
        "emma eric ethan fatima fred gary george greg hannah hans harry helen henry ian isabel "
        "ivan jacob james jane janet jason jean jeff jeffrey jennifer jenny jeremy jessica jim "
        "joan joe john jonathan jose joseph josh joshua juan julie justin karen kate katherine "
        "kathleen kelly kenneth kevin kimberly laura lauren linda lisa liz lucas lucy luis luke "
        "margaret maria marie martin mary matt matthew megan melissa michael michelle mike "
        "mohammed muhammad nancy nathan nicholas nick nicole noah oliver olivia pamela patricia "
        "patrick paul pedro peter pierre priya rachel rahul rebecca richard robert ronald ryan sam "
        "samantha samuel sandra sara sarah scott sean sharon simon sophia sophie stephanie stephen "
        "steve steven susan thomas tim timothy tom tony tyler william 张三 李四 王五 小明"
    )
)

# Aliases of the built-in categories.
CATEGORY_ALIASES = {
    name: category
    for category, names in {
        "Images": "pictures pics",
        "Videos": "movies films 电影",
        "Audio": "music songs 音乐",
        "Installers": "software programs 软件",
    }.items()
    for name in extract_normalized_terms(names)
}


def is_informative(word: str) -> bool:
    return not word.isdigit() and word not in STOP_WORDS and len(word) > (1 if is_cjk(word) else 2)
