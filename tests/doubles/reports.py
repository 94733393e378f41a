"""Sample reports that use every feature. The vendors and figures are invented."""

import io
from datetime import date

from PIL import Image as Pillow

from research.report.phrases import phrase
from research.report.report import (
    Artifact,
    Bullets,
    Calculation,
    Citation,
    Code,
    Grid,
    Image,
    Paragraph,
    Reference,
    Report,
    Section,
    Sentence,
    Subheading,
)

TODAY = date(2026, 3, 14)
WORDS = {
    "en": {
        "title": "Heat pumps for the Leeds office: cost and payback",
        "answer": "A heat pump would cut the office's heating bill by **38%** and pay for itself in about seven years.",
        "price": "Northwind's 40 kW unit costs £31,200 installed.",
        "survey": "The building used 182,000 kWh of gas last year, most of it between November and March.",
        "wrong": "Grants cover 75% of the price.",
        "advice": "Northwind is the better choice unless noise matters most.",
        "open": "Installers are usually booked three months ahead.",
        "headings": ["Vendors compared", "Running costs", "Before ordering"],
        "head": ["Vendor", "Installed price", "Noise"],
        "calculation": "Yearly cost by system",
        "columns": ["System", "Energy (£)", "Change (£)"],
        "systems": ["Gas boiler", "Air-source heat pump with a buffer tank and new radiators", "Ground-source"],
        "gap": "No source gives Calder's noise level.",
        "sources": ["Commercial heat pump prices", "Heat pump field trial: final results", "energy survey.pdf"],
    },
    "zh": {
        "title": "利兹办公楼改用热泵的成本与回收期",
        "answer": "改用热泵可使办公楼的取暖费降低**38%**，约七年收回成本。",
        "price": "北风公司 40 千瓦机组的安装总价为 31,200 英镑。",
        "survey": "该楼去年消耗天然气 18.2 万千瓦时，大部分集中在十一月至次年三月。",
        "wrong": "补贴可覆盖 75% 的费用。",
        "advice": "除非最看重噪音，否则北风是更好的选择。",
        "open": "安装商通常需要提前三个月预约。",
        "headings": ["供应商对比", "运行成本", "订购之前"],
        "head": ["供应商", "安装总价", "噪音"],
        "calculation": "各系统的年度费用",
        "columns": ["系统", "能源费用（英镑）", "变化（英镑）"],
        "systems": ["燃气锅炉", "配有缓冲水箱并更换全部散热器的空气源热泵系统", "地源热泵"],
        "gap": "没有来源给出 Calder 的噪音水平。",
        "sources": ["商用热泵价格", "热泵实地试验：最终结果", "能耗调查.pdf"],
    },
    "ar": {
        "title": "المضخات الحرارية لمكتب ليدز: التكلفة والعائد",
        "answer": "تخفض المضخة الحرارية فاتورة التدفئة بنسبة **38%** وتسترد تكلفتها في نحو سبع سنوات.",
        "price": "تكلف وحدة Northwind بقدرة 40 كيلوواط 31,200 جنيه مع التركيب.",
        "survey": "استهلك المبنى 182,000 كيلوواط ساعة من الغاز في العام الماضي.",
        "wrong": "تغطي المنح 75% من السعر.",
        "advice": "الخيار الأول أفضل ما لم تكن الضوضاء هي الأهم.",
        "open": "يلزم عادة حجز التركيب قبل ثلاثة أشهر.",
        "headings": ["مقارنة الموردين", "تكاليف التشغيل", "قبل الطلب"],
        "head": ["المورد", "السعر", "الضوضاء"],
        "calculation": "التكلفة السنوية لكل نظام",
        "columns": ["النظام", "الطاقة", "التغير"],
        "systems": ["غلاية غاز", "مضخة هوائية", "مضخة أرضية"],
        "gap": "لا يذكر أي مصدر مستوى الضوضاء.",
        "sources": ["أسعار المضخات الحرارية", "Heat pump field trial (final results)", "مسح الطاقة.pdf"],
    },
}


def cite(source, quote, start=0, page=None):
    return Citation(source=source, start=start, end=start + len(quote), quote=quote, page=page)


def supported(text, *citations, **fields):
    return Sentence(text=text, citations=list(citations), verdict="supported", **fields)


def report_of(*sentences, **fields):
    """The smallest report that holds these sentences."""
    return Report(**{"title": "Title", "summary": [Paragraph(sentences=list(sentences))], **fields})


def jpeg(width=640, height=360):
    buffer = io.BytesIO()
    Pillow.linear_gradient("L").resize((width, height)).convert("RGB").save(buffer, "JPEG")
    return buffer.getvalue()


def sample_images():
    return {"unit.jpg": jpeg()}


def sample_report(language="en"):
    """In en, zh or ar."""
    words = WORDS[language]
    prices, trial = cite("prices", words["price"]), cite("trial", words["open"], 200)
    survey, result = cite("survey", words["survey"], 900, page=4), cite("sum", "saving: 38%")
    reason = phrase(language, "reason_figure", figure="75%")
    wrong = Sentence(text=words["wrong"], citations=[prices], verdict="unsupported", reason=reason)
    advice = Sentence(text=words["advice"], citations=[prices, trial], kind="analysis")
    price, use = supported(words["price"], prices), supported(words["survey"], survey)
    missing = Sentence(text=phrase(language, "not_found"), label=True)
    rows = [
        [Sentence(text="Northwind", label=True), supported("£31,200", prices), supported("58 dB", trial)],
        [Sentence(text="Calder", label=True), supported("£36,900", prices), missing],
    ]
    steps = [[Sentence(text=words["open"], citations=[trial], edited=True)], [use]]
    vendors, costs, ordering = words["headings"]
    return Report(
        title=words["title"],
        language=language,
        written=TODAY,
        summary=[Paragraph(sentences=[supported(words["answer"], result, survey), price, advice])],
        key_points=[[price], [use], [wrong]],
        sections=[
            Section(heading=vendors, blocks=[Paragraph(sentences=[price, wrong]), Grid(head=words["head"], rows=rows)]),
            Section(
                heading=costs,
                blocks=[
                    Paragraph(sentences=[use, price]),
                    Subheading(text=ordering),
                    Bullets(items=steps, ordered=True),
                    Code(text="meter --read --unit kWh"),
                ],
            ),
        ],
        calculations=[sample_calculation(words)],
        images=[Image(name="unit.jpg", caption=vendors, page_url="https://example.com/prices", width=640, height=360)],
        gaps=[words["gap"]],
        shortfalls=[phrase(language, "short_step", title=ordering)],
        references=sample_references(words),
    )


def sample_calculation(words):
    costs = [list(row) for row in zip(words["systems"], [12740, 7898.8, 6950], [None, -4841.2, -5790], strict=True)]
    years = [[2021, 9100, 8200], [2022, 14800, 9900], [2023, 13900, None], [2024, 12900, 8100], [2025, 12740, 7899]]
    return Calculation(
        source="sum",
        title=words["calculation"],
        code='gas = 182_000 * 0.07\npump = 182_000 / 3.5 * 0.1519\nprint(f"saving: {1 - pump / gas:.0%}")',
        inputs=[words["survey"]],
        output="saving: 38%",
        artifacts=[
            Artifact(title=words["headings"][1], columns=words["columns"], rows=costs, chart="bar"),
            Artifact(title="2021–2025", columns=["", *words["systems"][::2]], rows=years, chart="line"),
        ],
    )


def sample_references(words):
    prices, trial, survey = words["sources"]
    return [
        Reference(number=1, source="sum", kind="calculation", title=words["calculation"]),
        Reference(number=2, source="survey", kind="file", title=survey),
        Reference(number=3, source="prices", title=prices, url="https://example.com/prices?a=1&b=2", retrieved=TODAY),
        Reference(
            number=4,
            source="trial",
            title=trial,
            url="https://example.org/trial_(2025)",
            authors=["Example Energy Institute"],
            published=date(2025, 11, 2),
            retrieved=TODAY,
        ),
    ]


def sample_brief():
    words = WORDS["en"]
    quote = supported(words["price"], cite("prices", words["price"]), quoted=True)
    reference = Reference(number=1, source="prices", title=words["sources"][0], url="https://example.com/prices")
    return report_of(quote, kind="brief", title=words["title"], references=[reference])


def sample_unsourced():
    return report_of(Sentence(text=WORDS["en"]["open"]), kind="unsourced", title=WORDS["en"]["title"])


def long_report(language="en", sentences=400, sources=50):
    """The sample with more sections, where every sentence cites a passage of its own. 400 make over 5,000 words."""
    report, words = sample_report(language), WORDS[language]
    texts = [words[key] for key in ("survey", "price", "answer", "open", "survey")]
    passage = " ".join(texts).replace("*", "")
    claims = [
        supported(texts[index % 5], cite(f"page{index % sources}", f"{index}. {passage}", index * 1000))
        for index in range(sentences)
    ]
    paragraphs = [Paragraph(sentences=claims[start : start + 5]) for start in range(0, sentences, 5)]
    report.sections += [
        Section(heading=words["headings"][start % 3], blocks=paragraphs[start : start + 8])
        for start in range(0, len(paragraphs), 8)
    ]
    report.references += [
        Reference(
            number=index + 5, source=f"page{index}", title=words["sources"][1], url=f"https://example.org/{index}"
        )
        for index in range(sources)
    ]
    return report
