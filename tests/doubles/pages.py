"""A few invented pages for end-to-end tests."""

QUESTION = "How much power does the Marrow Bay tidal station make?"

PAGES = {
    "/station": (
        "Marrow Bay tidal station",
        "The Marrow Bay tidal station makes 240 megawatts of power at peak. "
        "The station opened in 1998 and has 24 turbines.",
    ),
    "/cost": (
        "What Marrow Bay cost",
        "Building the Marrow Bay tidal station cost 620 million euros. Its operator is Northfirth Energy.",
    ),
    "/fish": (
        "Fish at Marrow Bay",
        "A survey found that eel numbers near the Marrow Bay tidal station fell by 12 percent in ten years.",
    ),
    "/operator": ("Northfirth Energy", "Northfirth Energy employs 310 people and is based in Port Selwick."),
    "/wind": (
        "Gull Point wind farm",
        "The Gull Point wind farm makes 90 megawatts of power and cost 150 million euros.",
    ),
    "/zh": ("青湾潮汐电站", "青湾潮汐电站的装机容量为24万千瓦。青湾潮汐电站于1998年投入运行，共有24台机组。"),
}
