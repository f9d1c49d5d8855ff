"""Which language a file is in, by its name or its `#!` line."""

import re


def _table(**names: str) -> dict[str, str]:
    return {name: language for language, many in names.items() for name in many.split()}


LANGUAGES = _table(
    python=".py .pyi .pyw",
    javascript=".js .jsx .mjs .cjs",
    typescript=".ts .mts .cts",
    tsx=".tsx",
    go=".go",
    rust=".rs",
    java=".java",
    c=".c",
    header=".h",
    cpp=".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .tpp .inl .cu .cuh .ino",
    csharp=".cs .csx",
    ruby=".rb .rake .gemspec .ru .podspec",
    php=".php .phtml",
    kotlin=".kt .kts",
    swift=".swift",
    shell=".sh .bash .ksh",
)
"""By suffix, those that have a grammar, and so symbols."""

_SUFFIXES = LANGUAGES | _table(
    yaml=".yaml .yml",
    toml=".toml",
    sql=".sql .psql .pgsql .ddl .cql",
    dockerfile=".dockerfile .containerfile",
    make=".mk .mak .make .am .just",
    cmake=".cmake",
    ini=".ini .cfg .cnf .service .socket .timer .desktop .editorconfig .gitconfig .flake8 "
    ".pylintrc .coveragerc .npmrc",
    properties=".properties",
    patterns=".gitignore .gitattributes .dockerignore .npmignore .prettierignore .eslintignore",
    hash=".conf .zsh .fish .bats .awk .tcl .nu .cr .bashrc .zshrc .envrc .spec .rego",
    starlark=".bzl .bazel .star .pyx .pxd .gd .graphql .gql",
    hcl=".hcl .tf .tfvars .nomad",
    lua=".lua .luau .rockspec",
    haskell=".hs .elm .purs .dhall .cabal",
    elixir=".ex .exs",
    erlang=".erl .hrl",
    c_like=".m .mm .proto .thrift .sol .glsl .hlsl .wgsl .metal .d .prisma .jsonnet .libsonnet "
    ".cue .gleam .hx .bicep",
    scala=".scala .sc .sbt .dart .groovy .gradle",
    verilog=".v .sv .svh",
    zig=".zig .zon",
    nix=".nix",
    perl=".pl .pm",
    r=".r",
    julia=".jl",
    nim=".nim .nims",
    lisp=".lisp .el .clj .cljs .cljc .scm .rkt .fnl",
    ocaml=".ml .mli",
    fsharp=".fs .fsi .fsx",
    css=".css",
    scss=".scss .sass .less .styl",
    xml=".xml .xsd .xsl .xslt .xaml .plist .csproj .fsproj .vbproj .props .targets",
    html=".html .htm .xhtml .vue .svelte",
    powershell=".ps1 .psm1 .psd1",
    batch=".bat .cmd",
    basic=".vb .vbs .bas",
    fortran=".f90 .f95 .f03 .f08",
    ada=".adb .ads .vhd .vhdl",
    vim=".vim .vimrc",
)
_NAMES = _table(
    dockerfile="dockerfile containerfile",
    make="makefile gnumakefile justfile",
    cmake="cmakelists.txt",
    ruby="gemfile rakefile vagrantfile podfile brewfile fastfile",
    starlark="tiltfile meson.build",
    scala="jenkinsfile",
    toml="pipfile",
    hash="requirements.txt constraints.txt caddyfile procfile configure.ac",
    patterns="codeowners",
    c_like="go.mod",
)
_VARIANTS = ("dockerfile", "containerfile", "makefile", "jenkinsfile")
"""As in `Dockerfile.dev`."""
_NOT_VARIANTS = (".md", ".markdown", ".mdx", ".rst", ".adoc", ".txt", ".json", ".png", ".svg")
_INTERPRETERS = _table(
    shell="sh bash dash ash ksh",
    python="python pypy uv",
    javascript="node nodejs",
    typescript="deno bun tsx ts-node",
    ruby="ruby",
    php="php",
    swift="swift",
    perl="perl",
    lua="lua luajit",
    r="rscript",
    julia="julia",
    elixir="elixir",
    erlang="escript",
    make="make just",
    powershell="pwsh",
    scala="groovy scala",
    hash="zsh fish csh tcsh awk gawk tclsh expect nu bats",
)


def has_comments(path: str) -> bool:
    """Whether its comments are read. One with no suffix may be a script."""
    name = path.rpartition("/")[2].lower()
    return "." not in name or bool(_by_name(name))


def language_of(path: str, text: str) -> str:
    """Empty where it is not known."""
    name = path.rpartition("/")[2].lower()
    if (language := _by_name(name)) or "." in name or not text.startswith("#!"):
        return language
    words = text[2:200].partition("\n")[0].lower().split()
    programs = (re.sub(r"[\d.]+$", "", word.rpartition("/")[2]) for word in words)
    return next((_INTERPRETERS[one] for one in programs if one in _INTERPRETERS), "")


def _by_name(name: str) -> str:
    suffix = name[name.rfind(".") :] if "." in name else ""
    if language := _NAMES.get(name) or _SUFFIXES.get(suffix):
        return language
    stem = name.partition(".")[0]
    return _NAMES[stem] if stem in _VARIANTS and suffix not in _NOT_VARIANTS else ""
