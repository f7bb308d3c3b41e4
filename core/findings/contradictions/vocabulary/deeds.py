"""What commands and edits amount to, in the terms that a rule would use for them."""

# The head is a program and words that must follow it, with `|` between alternatives.
COMMANDS = """
git commit: commit
git push: push remote
git push --force|-f|--force-with-lease: force edit history
git push --delete|-d: remove branch
git commit|push --no-verify|-n: skip hook check --no-verify
git commit --amend: amend edit history
git rebase|filter-branch|filter-repo: edit history
git reset --hard: hard discard edit
git restore|clean: discard edit
git add: stage
git add .|-A|--all: ALL
git branch -d|-D: remove
git checkout|switch -b|-c: add branch
git rm|mv: remove file
git config: edit config
gh: github
git tag: add
playwright|cypress test|run: e2e
docker|docker-compose|systemctl|service up|start: start service container
cp|pg_dump|mysqldump|tar|rsync: backup copy
bash|sh|zsh: shell
git stash drop|clear: discard
chmod|chown: edit ask
cp|mv: edit file
touch: add file
apt|apt-get|brew|yum|dnf install: system global
npm|pnpm|yarn|cargo|gem|twine|poetry|uv publish|upload: release dependency
redis-cli FLUSHALL|FLUSHDB|flushall|flushdb: remove Redis cache data
aws|gsutil rm|rb|terminate-instances: remove edit
gh pr create: add open
gh pr merge: merge
gh release create: release publish
rm|rmdir|unlink|shred: remove file folder
sed|perl -i|-pi|-i.bak: edit file
tee: edit file
curl|wget: network download request
ssh: connect login server
kill|pkill|killall: kill process
docker|docker-compose|systemctl|service stop|kill: kill container service
systemctl|service|docker|kubectl|pm2 restart: restart service server
docker|docker-compose down -v|--volumes: remove volume database data store
docker prune: remove
npm|pnpm|yarn|bun dev|start|serve: start development server
python|python3|rails|php runserver|server|serve: start development server
npm|pnpm|yarn|bun|pip|pip3 -g|--global: global globally
npm|pnpm|yarn|bun|cargo|poetry|composer|bundle|uv update|upgrade|up|--upgrade: edit upgrade
  dependency version
npm|pnpm|yarn|cargo|poetry version: edit upgrade version
jest|vitest|npm|pnpm|yarn -u|--updateSnapshot|--update-snapshots: edit snapshot generate
terraform|tofu|pulumi destroy: remove infrastructure resource
kubectl|helm apply|delete|edit|patch|scale|rollout|upgrade|uninstall: edit cluster
dropdb: remove database
psql|mysql|mongosh|sqlite3|redis-cli: database connect query access
mix|rails|rake|prisma|php|python ecto.reset|ecto.drop|db:reset|db:drop|reset|migrate:fresh|flush:
  remove reset database data
alembic|python|rails|prisma revision|makemigrations: add migration
"""

# What a file is, by a part of its path.
FILES = """
lockfile: .lock lock.json lock.yaml go.sum
generated: generated .gen. /gen/ _pb2 .pb. .g.dart /dist/
test: .test. .spec. _test. /test_ /tests/ /spec/ __tests__
docs: .md .rst /docs/
markdown: .md
ci: .github/workflows .gitlab-ci Jenkinsfile
snapshot: .snap
vendor: /vendor/ third_party node_modules
"""

WRITING_SQL = r"(?i)\b(?:drop|delete|truncate|update|alter|insert|create)\b"

# Subcommands and options that only ask.
PROBES = """
status diff log show branch rev-parse ls-files ls-remote --list -l remote ps logs view list ls get
describe checks info inspect showmigrations current --version -version -v version curl pg_isready
ping is-active audit grep routes plan whoami freeze outdated dig nslookup openssl x509 cmp report
is-enabled exists head tags
"""

# Programs that can be the whole subject of a rule; "no tests" is not a rule against running them.
ACTS = """
reset restart kill network ssh commit push sudo deploy publish rebase amend stash merge apply force
install
"""

# Terms that a rule can hold without narrowing what it forbids.
IMPLIED = """
run command git file folder tool anyone machine development job mode new box system host script
access statement manual environment config pass flag option context keep
"""

# Launchers that a rule can demand, with the programs that they are for.
LAUNCHERS = """
bundle exec: rspec rubocop rake rails
uv run: python python3 pytest ruff mypy
poetry run: python python3 pytest ruff mypy
pipenv run: python python3 pytest
docker compose exec: php artisan composer rails rake bundle python pytest npm
docker compose run: php artisan composer rails rake bundle python pytest npm
./gradlew: gradle
./mvnw: mvn
"""
