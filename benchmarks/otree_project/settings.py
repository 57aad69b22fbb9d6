SESSION_CONFIGS = [{"name": "moves", "app_sequence": ["moves"], "num_demo_participants": 1}]
SESSION_CONFIG_DEFAULTS = {"real_world_currency_per_point": 0, "participation_fee": 0}
LANGUAGE_CODE = "en"
ADMIN_USERNAME = "admin"
SECRET_KEY = "only for a benchmark on the loopback address"
