"""Model-labelled texts for measuring the masker both ways.

The secrets are made up, and are put together when this runs, so that no scanner takes one for real.
"""

import random
import re
import string

_ALPHABETS = {
    "a": string.ascii_letters + string.digits,
    "h": "0123456789abcdef",
    "u": string.ascii_uppercase + "234567",
    "d": string.digits,
    "b": string.ascii_letters + string.digits + "+/",
    "w": string.ascii_letters + string.digits + "-_",
}
_CONTROLS = {"␛": "\x1b", "␈": "\b", "␇": "\a", "⏎": "\n", "␍": "\r", "⒞": "\x9b", "␣": "\u200b"}

# «…» is the secret. ‹a36› is 36 random characters of an alphabet above, and ¦ is nothing.
_SECRETS = r"""
«gh¦p_‹a36›»
push with «gh¦s_‹a36›», then retry
«github¦_pat_‹a22›_‹a59›»
«gl¦pat-‹w20›»
key «sk-¦ant-api03-‹w90›».
\n«sk-¦proj-‹w80›»
«sk-‹a48›»
«sk-¦or-v1-‹h64›»
«xo¦xb-‹d12›-‹d12›-‹a24›»
«xa¦pp-1-‹u11›-‹d13›-‹h64›»
«sk_¦live_‹a24›»
«rk_¦test_‹a24›»
«wh¦sec_‹a32›»
«AK¦IA‹u16›»
«AI¦za‹w35›»
«ya¦29.‹w60›»
«GOC¦SPX-‹w28›»
«hf¦_‹a34›»
«np¦m_‹a36›»
«py¦pi-AgE‹w70›»
«dckr¦_pat_‹w27›»
«S¦G.‹w22›.‹w43›»
«S¦K‹h32›»
«‹h32›-us¦12»
«shp¦at_‹h32›»
«dop¦_v1_‹h64›»
«hv¦s.‹a60›»
«gs¦k_‹a52›»
«lin¦_api_‹a40›»
«AGE-SECRET¦-KEY-1‹u58›»
https://api.telegram.org/bot«‹d10›:A¦A‹w33›»/getMe
«ey¦J‹w20›.ey¦J‹w40›.‹w43›»
https://hooks.¦slack.com/services/«T‹u8›/B‹u8›/‹a24›»
https://discord.com/api/web¦hooks/‹d18›/«‹w68›»
-----BEGIN RSA PRIVATE¦ KEY-----⏎«‹b64›⏎‹b64›»⏎-----END RSA PRIVATE¦ KEY-----
-----BEGIN OPENSSH PRIVATE¦ KEY-----␍⏎«‹b70›␍⏎‹b12›»␍⏎-----END OPENSSH PRIVATE¦ KEY-----
{"private_key": "-----BEGIN PRIVATE¦ KEY-----\n«‹b64›»\n-----END PRIVATE¦ KEY-----\n"}
1→-----BEGIN EC PRIVATE¦ KEY-----⏎2→«‹b64›»⏎
client-key-data: «LS0tLS1¦CRUdJTi‹b80›»
␛[32m«gh¦p_‹a36›»␛[0m
ok␛[1;32m«gh¦p_‹a36›»
«gh¦p_‹a10›␛[01;31m␛[K‹a10›␛[m␛[K‹a16›»
«gh¦p_‹a8›␛]0;title␇‹a28›»
«gh¦p_‹a8›␛]8;;https://example.org␛\‹a28›»
«AK¦IA‹u8›⒞0m‹u8›»
«gh#␈p_‹a36›»
«gh¦p_‹a8›␣‹a28›»
␛(B␛[m«sk-‹a48›»
\u001b[32m«sk-‹a48›»\u001b[0m
␛[1mDB_PASSWORD␛[0m=␛[33m«Hunter2pw»␛[0m
DB_PASSWORD=«Xy7(kL9mQ2»
DB_PASSWORD=«a;B,c&9)Zq!x»
export PGPASSWORD=«swordfish»
MYSQL_PWD=«tiger99» mysql shop
SMTP_PASS=«mailbox»
DB_PASSWORD=«83920174»
ADMIN_PASSWORD="«correct horse battery staple»"
password: «correcthorse»
Logged in with password: «correcthorse» and it worked
  password: «s3cr3t!»
  password: «blue.otter9»
  password: «blue-otter-canyon»
Password = «Tr0ub4dor&3»
**Password:** «Winter2031!»
the password is «Hunter2pw»
I changed the password to `«Zx9!mmq2»`.
spring.datasource.password=«opensesame»
{"password": "«hunter-two»"}
{\"password\": \"«‹a14›»\"}
'passwd' => '«letmein»',
password: str = "«‹a12›»"
<password>«‹a12›»</password>
define('DB_PASSWORD', '«‹a12›»');
- name: DB_PASSWORD⏎  value: «‹a12›»
ENV DB_PASSWORD «‹a12›»
Server=db;User Id=sa;Password=«P@ss‹a6›»;Encrypt=true
Driver=x;Uid=sa;Pwd=«‹a10›»;
CREATE USER app WITH PASSWORD '«otterpond»';
CREATE USER app IDENTIFIED BY '«otterpond»';
GPG_PASSPHRASE='«blue otter canyon»'
STRIPE_KEY=«‹a24›»
MAILGUN_KEY=«key-‹h32›»
DATADOG_KEY: «‹h32›»
API_KEY=«abcd1234»
HEROKU_API_KEY=«‹h8›-‹h4›-‹h4›-‹h4›-‹h12›»
JWT_SECRET=«supersecret»
SECRET_KEY_BASE=«‹h128›»
SECRET_KEY = '«django-insecure-‹a8›#%(‹a20›»'
aws_secret_access_key = «‹b40›»
AWS_SECRET_ACCESS_KEY=«/‹b39›»
aws configure set aws_secret_access_key «‹b40›»
client_secret: «‹w32›»
apiKey: '«‹a32›»',
os.environ["OPENAI_API_KEY"] = "«‹a32›»"
const accessToken = `«‹a40›»`;
token := "«‹h40›»"
API_TOKEN_PROD=«‹a20›»
//registry.npmjs.org/:_authToken=«‹h8›-‹h4›-‹h4›-‹h4›-‹h12›»
{"auths": {"r.example.org": {"auth": "«‹b30›==»"}}}
AccountName=shop;AccountKey=«‹b86›==»;EndpointSuffix=core.windows.net
https://example.org/v1?api_key=«‹h32›»&page=2
https://example.org/cb?access_token=«‹w40›»
https://shop.blob.core.windows.net/a?sv=2024-01-01&sig=«‹a40›%3D»
X-Api-Key: «‹a32›»
PRIVATE-TOKEN: «‹a20›»
the API key is «‹a32›»
login --password «‹a12›»
deploy --token=«‹a24›» -v
vault --api-key «‹h32›»
mysql -p«Hunter2pw»
mysqldump -h db -u root -p'«two words»' shop
sshpass -p «otterpond» ssh box
docker login -u ci -p «‹a16›» r.example.org
redis-cli -h cache -a «otterpond» ping
sqlcmd -S db -U sa -P «‹a10›!»
curl -s -u admin:«otterpond» https://example.org
curl --user "ci:«‹a20›»" https://example.org
openssl rsa -in a.pem -passin pass:«otterpond»
echo «‹a20›» | docker login -u ci --password-stdin
htpasswd -bc .htpasswd admin «otterpond»
postgres://app:«p@ss/w0rd»@db
postgres://app:«otterpond»@db:5432/shop?user=a@b
redis://:«‹a16›»@cache:6379
mongodb+srv://app:«a%40b#c:d9»@cluster.example.org/shop
smtp://me@example.org:«otterpond»@mail.example.org
https://«‹h40›»@git.example.org/a/b.git
app:«otterpond»@tcp(db:3306)/shop
machine example.org login ci password «otterpond»
machine example.org⏎  login ci⏎  password «otterpond»
db.example.org:5432:shop:app:«otterpond»
Cookie: session=«‹a32›»
Cookie: theme=dark; sid=«abc123def»; lang=en
Set-Cookie: connect.sid=«s%3A‹a32›»; Path=/; HttpOnly
curl -H 'cookie: _shop=«‹a40›»' https://example.org
Authorization: Bearer «‹w40›»
Authorization: Basic «‹a22›==»
-H "Authorization: token «‹h40›»"
{"Authorization": "«‹a32›»"}
sent with bearer «‹a30›»
"""

_HARMLESS = r"""
MAX_TOKEN=4096
MAX_TOKENS=100000
max_token: 1_000_000
TOKEN=4096
API_TOKEN=30d
first_pass: 2024-03-05
second_pass=2024-03-05T10:00:00Z
FIRST_PASS=lexing
render_pass: shadow2
token: 2026-01-31
secret: 12:30:45
password: 2026-01-31
MIN_PASSWORD=12
password_min_length=12
token_count: 1234567
TOKEN_TTL=86400
api_key: v2.10.3
cost_per_token=0.000015
sk-1234-fix-login
git checkout sk-1234-fix-login-redirect-loop
feature/sk-20931-Add-OAuth2-support
sk-4821-revert-3f9a1c2e-on-main
sk-learn-compatible-estimators
task-runner-with-a-very-long-name
risk-assessment-2026-internationalization
fix/token-refresh-2
Merge branch 'fix/password-reset-1234' into main
token: feature/retry-2
hf_hub_download and npm_config_registry
PASSWORD_FILE=/run/secrets/db_password
DB_PASSWORD=/run/secrets/db1
private_key: ~/.ssh/id_ed25519
PRIVATE_KEY=./certs/server2.pem
secret: config/secrets.yml
SSH_KEY=deploy_2026.pem
TOKEN=C:\Users\app\token1
PWD=/home/app/src2
GOOGLE_APPLICATION_CREDENTIALS=/etc/gcp/key.json
src/auth/token.py:1234
app/password.rb:120:in `check'
cat /etc/passwd /etc/group2
token_url: https://example.org/oauth2/token
token: https://example.org/settings/tokens2
commit ‹h40› at https://example.org:8080/a@b
sha256:‹h64›
cache_key: ‹h40›
key: ‹h8›-‹h4›-‹h4›-‹h4›-‹h12›
session_id: ‹h8›-‹h4›-‹h4›-‹h4›-‹h12›
CLAUDE_CODE_SESSION_ID=‹h8›-‹h4›-‹h4›-‹h4›-‹h12›
IDEMPOTENCY_KEY=‹h32›
Reverted the token ‹h8› introduced
"integrity": "sha512-‹b86›=="
PUBLIC_KEY=‹b44›
ssh-ed25519 AAAA‹b64› ci@example.org
API_KEY=$KEY
API_KEY=${OPENAI_API_KEY}
TOKEN=$(cat token.txt)
token: ${{ secrets.GITHUB_TOKEN }}
password: "{{ vault_db_password }}"
PASSWORD=<your password>
API_KEY=your-api-key-here
API_KEY=sk-...
GITHUB_TOKEN=ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
password: ********
PASSWORD=changeme
TOKEN=%TOKEN%
API_KEY=[masked]
secret: REDACTED
key_env = "OPENAI_API_KEY"
api_key: ANTHROPIC_API_KEY
postgres://user:password@localhost/shop
postgres://app:${DB_PASSWORD}@db/shop
https://x-access-token:$TOKEN@example.org/a.git
Authorization: Bearer $TOKEN
Authorization: Bearer <token>
Cookie: session=<id>
mysql -u root -p shop
mysql -p$MYSQL_PWD -P3306
curl -u "$USER:$PASS" https://example.org
mkdir -p build/out2 && ssh -p2222 box
docker run -p 27017:27017 mongo
git@example.org:team/shop.git
ssh://git@example.org:2222/team/shop.git
http://localhost:5173/@vite/client
https://registry.npmjs.org/@types/node
The token: expired. Reset the password: tomorrow.
password: required
Password: must have twelve characters
Wrong password: try again
password: incorrect
The password is hashed with argon2id.
The password is bcrypt-hashed before it is stored.
The token is sha256 of the body.
Rotate the secret to invalidate sessions.
We pass the token through the proxy unchanged.
The machine asks for a login and password every time.
Use Bearer authentication/OAuth2
Authorization: required for every route
auth: fix OAuth2 redirect
token: refresh before it expires
secret: rotated
--- PASS: TestRetry2 (0.01s)
PASS=12 FAIL=0
bypass=cache2go
CSRF_TOKEN=false
EOS_TOKEN=</s>
Cookie: theme=dark; lang=en
It starts with -----BEGIN PRIVATE¦ KEY-----⏎⏎so the parser must use PKCS8
Use --password to give it, or --token instead.
token = next(tokens)
password = getpass.getpass()
password = request.form["password"]
password = new_password
connect(user=user, password=password)
api_key=os.environ["API_KEY"]
const token = process.env.GITHUB_TOKEN;
secret = base64.b64decode(raw)
token = secrets.token_hex(32)
password: string;
password: Optional[str] = None
token: accessToken,
password=self.socks5_proxy_pass,
signature: ed25519Sign(body)
AUTH="${AUTH_TOKEN:-$(cat token)}"
SECRET_KEY = settings.SECRET_KEY
{"password": "Password is required"}
{"type": "password", "name": "password"}
SORT_KEY=created_at
PRIMARY_KEY=order_id2
JIRA_KEY=SHOP-1234
key: ctrl+shift+f12
Colours are set with \x1b[32m and reset with \033[0m.
می‌خواهم 👩‍💻
"""


def _assembled(line: str, chance: random.Random) -> str:
    def drawn(asked: re.Match[str]) -> str:
        return "".join(chance.choices(_ALPHABETS[asked[1]], k=int(asked[2])))

    text = re.sub(r"‹(\w)(\d+)›", drawn, line)
    return text.replace("¦", "").translate(str.maketrans(_CONTROLS))


def secrets(seed: int = 0) -> list[tuple[str, str]]:
    """Each text, and the secret in it."""
    chance = random.Random(seed)
    parts = (re.split("[«»]", _assembled(one, chance)) for one in _SECRETS.strip().split("\n"))
    return [("".join(one), one[1]) for one in parts]


def harmless(seed: int = 0) -> list[str]:
    chance = random.Random(seed)
    return [_assembled(one, chance) for one in _HARMLESS.strip().split("\n")]
