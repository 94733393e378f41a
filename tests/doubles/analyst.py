class Analyst:
    pass
