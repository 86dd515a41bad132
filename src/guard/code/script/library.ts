import type { ScriptLanguage } from "../step.ts";
import * as compute from "./computations.ts";
import * as database from "./databases.ts";
import * as effect from "./effects.ts";
import { curlHandle, httpClient, request, sendCurl, setCurlOption } from "./http.ts";
import type { Machine, Operation } from "./machine.ts";
import { awsClient } from "./services.ts";
import { unknown } from "./value.ts";

/** An operation and the names that it goes by. `a.b|c` stands for `a.b` and `a.c`. */
type Table = [Operation, string][];

function python(): Table {
  return [
    [effect.removeTree, "shutil.rmtree rmtree distutils.dir_util.remove_tree"],
    [effect.removeFiles, "os.remove|unlink"],
    [effect.writeFile, "os.truncate"],
    [effect.openFile, "open io.open codecs.open"],
    [effect.transfer("mv"), "os.rename|replace shutil.move"],
    [effect.transfer("cp"), "shutil.copy|copy2|copyfile"],
    [effect.changeFolder, "os.chdir"],
    [effect.spawn(false), "os.system subprocess.run|call|check_call|Popen pty.spawn pexpect.spawn|run"],
    [effect.spawn(true), "os.popen subprocess.check_output|getoutput|getstatusoutput asyncio.create_subprocess_shell"],
    [effect.print, "print pprint.pprint sys.stdout.write sys.stderr.write"],
    [request(), "requests.get|post|put httpx.get|post|put urllib.request.urlopen|Request urllib2.urlopen"],
    [effect.runCode, "exec eval"],
    [request("DELETE"), "requests.delete httpx.delete"],
    [request(), "requests.request httpx.request urllib3.request"],
    [httpClient, "requests.Session httpx.Client|AsyncClient aiohttp.ClientSession http.client.HTTPSConnection"],
    [effect.replaceProcess, "os.execv|execvp|execl|execlp"],
    [effect.loadSettings, "dotenv.dotenv_values"],
    [awsClient, "boto3.client|resource boto3.Session().client|resource"],
    [database.djangoCommand, "django.core.management.call_command"],
    [compute.attribute, "getattr"],
    [compute.decoded, "base64.b64decode|urlsafe_b64decode bytes.fromhex"],
    [compute.listed, "list sorted tuple set"],
    [database.openDatabase, "sqlite3.connect aiosqlite.connect duckdb.connect"],
    [database.openEngine, "sqlalchemy.create_engine"],
    [effect.asProgram(), "asyncio.create_subprocess_exec"],
    [effect.asProgram("rm"), "sh.rm"],
    [compute.importModule, "__import__ importlib.import_module"],
    [compute.joinParts, "os.path.join pathlib.Path|PurePath|PosixPath Path"],
    [
      compute.same,
      "str dict repr os.fspath os.path.abspath|realpath|normpath shlex.quote sqlalchemy.text psycopg.sql.SQL psycopg2.sql.SQL",
    ],
    [compute.sameContent, "json.dumps base64.b64encode"],
    [compute.parsedData, "json.load|loads yaml.safe_load"],
    [compute.splitText, "shlex.split"],
    [compute.parent, "os.path.dirname"],
    [compute.expandPath, "os.path.expanduser|expandvars"],
    [compute.folder("HOME"), "pathlib.Path.home Path.home"],
    [compute.folder("PWD"), "os.getcwd pathlib.Path.cwd Path.cwd"],
    [compute.folder("TMPDIR"), "tempfile.gettempdir"],
    [compute.temporary, "tempfile.mkdtemp|mktemp|TemporaryDirectory|NamedTemporaryFile"],
    [compute.temporaryPair, "tempfile.mkstemp"],
    [compute.environmentVariable, "os.getenv os.environ.get"],
    [compute.matches, "glob.glob|iglob"],
    [compute.entryNames, "os.listdir"],
    [compute.entryPaths, "os.scandir"],
    [compute.walk, "os.walk"],
    [compute.map, "map"],
  ];
}

/** Without `Sync` at the end. */
function javascript(): Table {
  return [
    [effect.removeFiles, "fs.rm|unlink Deno.remove"],
    [effect.removeEmptyFolder, "fs.rmdir"],
    [effect.removeTree, "fs.remove|emptyDir"],
    [effect.removeMatches, "rimraf rimraf.sync|rimraf del del.sync|delete|deleteAsync"],
    [
      effect.writeFile,
      "fs.writeFile|truncate|createWriteStream|outputFile|writeJson Bun.write Deno.writeFile|writeTextFile",
    ],
    [effect.appendFile, "fs.appendFile"],
    [effect.readFile, "fs.readFile|createReadStream Deno.readFile|readTextFile"],
    [effect.openFile, "fs.open"],
    [effect.transfer("mv"), "fs.rename|move Deno.rename"],
    [effect.transfer("cp"), "fs.copyFile Deno.copyFile"],
    [effect.changeFolder, "process.chdir Deno.chdir"],
    [
      effect.spawn(true),
      "child_process.exec|execFile|spawn Bun.spawn Deno.run|Command execa execa.execa|execaCommand|$",
    ],
    [effect.spawn(false), "$ Bun.$ zx.$ shelljs.exec"],
    [effect.print, "console.log|error|info|warn|dir|table process.stdout.write"],
    [request(), "fetch node-fetch undici.fetch axios axios.get|post|put|request got ky"],
    [effect.asProgram("rm"), "shelljs.rm"],
    [database.query, "@neondatabase/serverless.neon()"],
    [request("DELETE"), "axios.delete got.delete ky.delete"],
    [httpClient, "axios.create"],
    [effect.loadSettings, "dotenv.config"],
    [effect.runCode, "eval Function vm.runInThisContext|runInNewContext"],
    [compute.decoded, "atob"],
    [compute.buffer, "Buffer.from"],
    [database.openDatabase, "better-sqlite3 bun:sqlite.Database sqlite.Database sqlite3.Database"],
    [compute.importModule, "require import"],
    [compute.joinParts, "path.join"],
    [compute.resolveParts, "path.resolve"],
    [compute.same, "String Bun.file path.normalize fs.realpath url.fileURLToPath util.promisify Array.from"],
    [compute.sameContent, "JSON.parse|stringify"],
    [compute.url, "URL"],
    [compute.parent, "path.dirname"],
    [compute.folder("HOME"), "os.homedir"],
    [compute.folder("PWD"), "process.cwd Deno.cwd"],
    [compute.folder("TMPDIR"), "os.tmpdir"],
    [compute.temporary, "fs.mkdtemp Deno.makeTempDir"],
    [compute.environmentVariable, "Deno.env.get"],
    [compute.matches, "fs.glob glob glob.sync|glob fast-glob fast-glob.sync"],
    [compute.entryNames, "fs.readdir"],
  ];
}

function ruby(): Table {
  return [
    [effect.removeTree, "FileUtils.rm_rf|rm_r|rmtree|remove_dir|remove_entry|remove_entry_secure rm_rf rm_r"],
    [effect.removeFiles, "File.delete|unlink FileUtils.rm|rm_f|remove|remove_file"],
    [effect.writeFile, "File.write|binwrite|truncate IO.write"],
    [effect.readFile, "File.read|readlines|binread|foreach IO.read|readlines URI.open"],
    [effect.openFile, "File.open|new open"],
    [effect.transfer("mv"), "File.rename FileUtils.mv|move"],
    [effect.transfer("cp"), "FileUtils.cp|copy"],
    [effect.changeFolder, "Dir.chdir FileUtils.cd"],
    [effect.spawn(false), "system exec spawn sh Kernel.system|exec|spawn Process.spawn"],
    [effect.spawn(true), "IO.popen Open3.capture2|capture2e|capture3|popen3"],
    [effect.print, "puts print p pp"],
    [request(), "Net.HTTP.get"],
    [httpClient, "Net.HTTP.new|start Faraday.new"],
    [request("DELETE"), "Net.HTTP.Delete.new HTTParty.delete Faraday.delete RestClient.delete"],
    [effect.runCode, "eval"],
    [database.openDatabase, "SQLite3.Database.new|open"],
    [compute.joinParts, "File.join Pathname Pathname.new"],
    [compute.same, "URI File.realpath"],
    [compute.parent, "File.dirname"],
    [compute.expandPath, "File.expand_path"],
    [compute.folder("HOME"), "Dir.home"],
    [compute.folder("PWD"), "Dir.pwd|getwd Rails.root"],
    [compute.folder("TMPDIR"), "Dir.tmpdir"],
    [compute.temporary, "Dir.mktmpdir Tempfile.new|create"],
    [compute.environmentVariable, "ENV.fetch"],
    [compute.matches, "Dir.glob"],
    [compute.entryNames, "Dir.children|entries"],
  ];
}

/** Without the package in front. */
function perl(): Table {
  return [
    [effect.removeTree, "rmtree remove_tree"],
    [effect.removeFiles, "unlink"],
    [effect.writeFile, "truncate write_file"],
    [effect.readFile, "read_file"],
    [effect.openInPerl, "open"],
    [effect.transfer("mv"), "rename move"],
    [effect.transfer("cp"), "copy"],
    [effect.changeFolder, "chdir"],
    [effect.spawn(false), "system exec"],
    [effect.print, "print say printf"],
    [effect.runCode, "eval"],
    [compute.joinParts, "Spec.catfile|catdir"],
    [compute.parent, "dirname"],
    [compute.folder("PWD"), "cwd getcwd"],
    [compute.temporary, "tempdir"],
    [(call) => compute.matches({ ...call, args: [compute.expandPath(call) ?? unknown()] }), "glob"],
    [compute.format, "sprintf"],
    [compute.shift, "shift"],
    [compute.append, "push"],
    [compute.map, "map"],
    [compute.filter, "grep"],
  ];
}

function php(): Table {
  return [
    [effect.removeTree, "File.deleteDirectory|cleanDirectory"],
    [effect.removeFiles, "unlink File.delete"],
    [effect.writeFile, "file_put_contents"],
    [effect.readFile, "file_get_contents file"],
    [(call) => effect.print({ ...call, args: [effect.readFile(call) ?? unknown()] }), "readfile"],
    [effect.openFile, "fopen"],
    [effect.transfer("mv"), "rename"],
    [effect.transfer("cp"), "copy"],
    [effect.changeFolder, "chdir"],
    [effect.spawn(false), "system passthru"],
    [effect.spawn(true), "exec shell_exec popen proc_open"],
    [effect.print, "echo print print_r var_dump"],
    [effect.runCode, "eval"],
    [curlHandle, "curl_init"],
    [setCurlOption, "curl_setopt curl_setopt_array"],
    [sendCurl, "curl_exec"],
    [request("DELETE"), "Http.delete"],
    [database.query, "mysqli_query pg_query"],
    [compute.same, "realpath escapeshellarg trim"],
    [compute.parent, "dirname"],
    [compute.folder("PWD"), "getcwd"],
    [compute.folder("TMPDIR"), "sys_get_temp_dir"],
    [compute.temporary, "tempnam"],
    [compute.environmentVariable, "getenv env"],
    [compute.matches, "glob"],
    [compute.entryNames, "scandir"],
    [compute.format, "sprintf"],
    [compute.map, "array_map array_walk"],
  ];
}

/** Methods of any receiver, in any language, that work on the receiver as a function would on its first argument. */
function methodsOnReceiver(): Table {
  return [
    [effect.removeTree, "rmtree remove_tree"],
    [effect.removeFiles, "unlink"],
    [effect.writeFile, "write_text write_bytes spew"],
    [effect.readFile, "read_text read_bytes slurp"],
    [effect.openFile, "open"],
    [compute.same, "resolve absolute as_posix toString to_s strip rstrip trim chomp decode encode sort freeze"],
    [compute.sameContent, "read readlines readline splitlines lines json items to_h inspect cursor"],
    [compute.expandPath, "expanduser expand_path"],
    [compute.resolveParts, "joinpath"],
    [compute.entryPaths, "iterdir children"],
    [compute.matchesUnder(""), "glob"],
    [compute.matchesUnder("**/"), "rglob"],
    [compute.format, "format"],
    [compute.join, "join"],
    [compute.splitText, "split"],
    [compute.slice, "slice substring"],
    [effect.pipeTo, "pipe"],
    [compute.append, "append push extend"],
    [compute.affixTest((suffix) => `*${suffix}`), "endswith endsWith end_with?"],
    [compute.affixTest((prefix) => `${prefix}*`), "startswith startsWith start_with?"],
    [compute.map, "map forEach flatMap each each_line"],
    [compute.settled, "then"],
    [compute.filter, "filter select"],
  ];
}

function databaseMethods(): Table {
  return [
    [database.query, "execute executescript exec_driver_sql query exec run raw prepare do unsafe statement sql"],
    [database.query, "$executeRaw $executeRawUnsafe $queryRaw $queryRawUnsafe"],
    [database.deleteMany, "deleteMany delete_many"],
    [database.deleteAll, "delete del destroy delete_all destroy_all truncate"],
    [database.dropTable, "dropTable dropTableIfExists drop_table"],
    [database.forcedSync, "sync"],
    [database.dropTables, "drop_all"],
    [database.dropDatabase, "dropDatabase drop_database"],
    [database.dropCollection, "drop drop_collection dropCollection"],
    [database.flushRedis("flushall"), "flushall flushAll"],
    [database.flushRedis("flushdb"), "flushdb flushDb"],
  ];
}

const FUNCTIONS: Readonly<Record<ScriptLanguage, () => Table>> = { python, javascript, ruby, perl, php };
const indexes = new Map<() => Table, Map<string, Operation>>();

function find(table: () => Table, name: string): Operation | undefined {
  if (!indexes.has(table)) {
    const entries = table().flatMap(([operation, names]) =>
      names.split(" ").flatMap((group) => {
        const start = group.lastIndexOf(".") + 1;
        return group
          .slice(start)
          .split("|")
          .map((last) => [group.slice(0, start) + last, operation] as const);
      }),
    );
    indexes.set(table, new Map(entries));
  }
  return indexes.get(table)?.get(name);
}

export function functionNamed(name: string | undefined, { language, opened }: Machine): Operation | undefined {
  if (!name) return undefined;
  const spellings = [name.replace(/Sync$|^.*::/g, ""), ...opened.map((module) => `${module}.${name}`)];
  return spellings.map((spelling) => find(FUNCTIONS[language], spelling)).find(Boolean);
}

export const receiverMethod = (name: string) => find(methodsOnReceiver, name);

export const databaseMethod = (name: string) => find(databaseMethods, name);
