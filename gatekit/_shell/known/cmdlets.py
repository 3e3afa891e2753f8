"""PowerShell's cmdlets, as they are on Linux and macOS. There `cat`, `rm`, `cp` and `ls` are programs."""


class Cmdlet:
    """The programs that do the same, and its parameters: by position, with a value, and without one."""

    def __init__(self, programs: str, positional: str, valued: str, switches: str) -> None:
        self.programs, self.positional = programs.split(), positional.split()
        self.valued, self.switches = valued.split(), switches.split()


_ITEM = "literalpath pspath lp filter include exclude credential"
_CHANGE = "force passthru whatif wi confirm cf"
_SET_CONTENT = Cmdlet("tee", "path value", f"{_ITEM} encoding", f"{_CHANGE} nonewline asbytestream")
_LOCATION = ("literalpath pspath lp stackname", "passthru")
CMDLETS = {
    "Get-Content": Cmdlet(
        "cat head tail",
        "path",
        f"totalcount first head tail last readcount delimiter encoding {_ITEM}",
        "force wait raw asbytestream",
    ),
    "Set-Content": _SET_CONTENT,
    "Add-Content": _SET_CONTENT,
    "Clear-Content": Cmdlet("truncate", "path", _ITEM, "force whatif wi confirm cf"),
    "Out-File": Cmdlet(
        "tee",
        "path encoding",
        "filepath literalpath pspath lp width inputobject",
        "append force noclobber nooverwrite nonewline whatif wi confirm cf",
    ),
    "Tee-Object": Cmdlet(
        "tee", "path", "filepath literalpath pspath lp inputobject encoding variable", "append"
    ),
    "New-Item": Cmdlet(
        "touch tee mkdir ln",
        "path",
        "name itemtype type value target credential",
        "force whatif wi confirm cf",
    ),
    "Remove-Item": Cmdlet("rm", "path", _ITEM, "recurse force whatif wi confirm cf"),
    "Copy-Item": Cmdlet("cp", "path destination", _ITEM, f"{_CHANGE} recurse container"),
    "Move-Item": Cmdlet("mv", "path destination", _ITEM, _CHANGE),
    "Rename-Item": Cmdlet("mv", "path newname", "literalpath pspath lp credential", _CHANGE),
    "Select-String": Cmdlet(
        "grep",
        "pattern path",
        "literalpath pspath lp include exclude encoding context culture inputobject",
        "raw simplematch casesensitive quiet list noemphasis notmatch allmatches",
    ),
    "Get-ChildItem": Cmdlet(
        "ls",
        "path filter",
        "literalpath pspath lp include exclude depth attributes",
        "recurse s r force name followsymlink directory ad file af hidden ah h readonly ar system as",
    ),
    "Get-Item": Cmdlet("ls", "path", _ITEM, "force"),
    "Get-FileHash": Cmdlet("sha256sum", "path algorithm", "literalpath pspath lp inputstream", ""),
    "Format-Hex": Cmdlet("xxd", "path", "literalpath pspath lp inputobject encoding count offset", "raw"),
    "Import-Csv": Cmdlet("column", "path delimiter", "literalpath pspath lp header encoding", "useculture"),
    "Export-Csv": Cmdlet(
        "sponge",
        "path delimiter",
        "literalpath pspath lp inputobject encoding quotefields usequotes",
        "force noclobber append useculture notypeinformation nti noheader whatif wi confirm cf",
    ),
    "Set-Location": Cmdlet("cd", "path", *_LOCATION),
    "Push-Location": Cmdlet("pushd", "path", *_LOCATION),
    "Pop-Location": Cmdlet("popd", "", "stackname", "passthru"),
    "Get-Location": Cmdlet("pwd", "", "", ""),
    "Write-Output": Cmdlet("echo", "value", "inputobject", "noenumerate"),
    "Write-Host": Cmdlet("echo", "value", "object separator foregroundcolor backgroundcolor", "nonewline"),
    "Invoke-Expression": Cmdlet("pwsh", "value", "command", ""),
    "Start-Process": Cmdlet(
        "env",
        "path argumentlist",
        "filepath args workingdirectory redirectstandardoutput redirectstandarderror environment",
        "nonewwindow nnw passthru wait whatif wi confirm cf",
    ),
}
# The parameters that every cmdlet has.
COMMON = Cmdlet(
    "",
    "",
    "erroraction ea warningaction wa informationaction infa progressaction errorvariable ev outvariable ov "
    "warningvariable wv informationvariable iv outbuffer ob pipelinevariable pv",
    "verbose vb debug db",
)
# Other names for a parameter. What a cmdlet prints or writes is its "value" here.
SYNONYMS = {
    **dict.fromkeys(("literalpath", "pspath", "lp", "filepath"), "path"),
    **dict.fromkeys(("inputobject", "object", "command", "target"), "value"),
    "first": "totalcount",
    "head": "totalcount",
    "last": "tail",
    "type": "itemtype",
    "args": "argumentlist",
}
# These touch no file's content and run no program, apart from the script blocks that they are given.
FILTERS = (
    *("Select-Object", "Where-Object", "ForEach-Object", "Sort-Object", "Measure-Object", "Group-Object"),
    *("Format-Table", "Format-List", "Out-String", "Out-Null", "Out-Host", "ConvertTo-Json", "Get-Unique"),
    *("ConvertFrom-Json", "Test-Path", "Resolve-Path", "Join-Path", "Split-Path", "Get-Command", "Get-Date"),
    *("Start-Sleep", "Write-Warning", "Set-StrictMode"),
)
# With these, a line may do anything under any name.
UNREAD = ("Add-Type", "New-Alias", "Set-Alias", "Set-Variable", "New-Variable", "Set-Item", "Invoke-Item")
ALIASES = {
    alias: name
    for name, aliases in {
        "Get-Content": "gc type",
        "Clear-Content": "clc",
        "New-Item": "ni",
        "Remove-Item": "ri del erase rd",
        "Copy-Item": "cpi copy",
        "Move-Item": "mi move",
        "Rename-Item": "rni ren",
        "Select-String": "sls",
        "Get-ChildItem": "gci dir",
        "Get-Item": "gi",
        "Set-Location": "cd chdir sl",
        "Push-Location": "pushd",
        "Pop-Location": "popd",
        "Get-Location": "pwd gl",
        "Write-Output": "echo",
        "Invoke-Expression": "iex",
        "Start-Process": "saps",
        "Select-Object": "select",
        "Where-Object": "where ?",
        "ForEach-Object": "foreach %",
        "Measure-Object": "measure",
        "Format-Table": "ft",
        "Format-List": "fl",
        "Get-Command": "gcm",
        "Set-Alias": "sal",
        "Set-Variable": "set sv",
        "New-Alias": "nal",
        "New-Variable": "nv",
        "Set-Item": "si",
        "Invoke-Item": "ii",
        "Export-Csv": "epcsv",
        "Import-Csv": "ipcsv",
        "Format-Hex": "fhx",
        "Group-Object": "group",
        "Get-Unique": "gu",
        "Out-Host": "oh",
        "Resolve-Path": "rvpa",
    }.items()
    for alias in aliases.split()
}
# How the name of any other cmdlet or function is likely to start.
VERBS = (
    *("get-", "set-", "new-", "test-", "invoke-", "import-"),
    *("write-", "start-", "stop-", "remove-", "out-"),
)
# .NET's static methods that do what a cmdlet does.
FILE_METHODS = {
    **dict.fromkeys(("io.file readalltext", "io.file readalllines", "io.file readlines"), "Get-Content"),
    **dict.fromkeys(("io.file writealltext", "io.file writealllines"), "Set-Content"),
    **dict.fromkeys(("io.file appendalltext", "io.file appendalllines"), "Add-Content"),
    **dict.fromkeys(("io.file delete", "io.directory delete"), "Remove-Item"),
    **dict.fromkeys(("io.file move", "io.directory move"), "Move-Item"),
    "io.file copy": "Copy-Item",
    "io.file readallbytes": "Get-Content",
    "io.file writeallbytes": "Clear-Content",
}
# Its other namespaces and classes that touch files or run code, and such methods of any object.
ACTING_TYPES = (
    *("io.", "diagnostics.process.", "diagnostics.processstartinfo.", "net.", "reflection.", "activator."),
    *("management.", "microsoft.", "powershell.", "scriptblock."),
)
ACTING_METHODS = (
    *("delete", "moveto", "copyto", "create", "createtext", "appendtext", "open", "opentext", "openread"),
    *("openwrite", "save", "downloadfile", "invoke", "invokescript", "setenvironmentvariable", "exit"),
)
