"""Settings for accounts that do not depend on the environment."""

LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "ask"
