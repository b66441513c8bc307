# Turns the --help of a command into a man page. The variables are name, summary, related and version.
# help2man does not serve: it runs the lines of an example together.

function escape(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    sub(/^ +/, "", text)
    return "\\&" text
}

function section(title) {
    print ".SH " title
    current = title
    paragraph = 0
}

BEGIN {
    printf ".TH %s 1 \"\" \"%s\" \"jitrr manual\"\n.nh\n.ad l\n", toupper(name), version
    section("NAME")
    print name " \\- " summary
    section("SYNOPSIS")
}

sub(/^(Usage|  or):/, "") { print escape($0) "\n.br"; next }
current == "SYNOPSIS" { section("DESCRIPTION") }
/^$/ { paragraph = 1; next }
/^Examples?:$/ { section("EXAMPLES"); next }
current == "EXAMPLES" && /^ / { print ".EX\n" escape($0) "\n.EE"; next }
paragraph && /^ ?[^ ].*:$/ && length($0) < 60 { sub(/:$/, ""); print ".SS " escape($0); paragraph = 0; next }

# A row of a table: a term, and after two spaces or on the next line what it means.
/^  [^ ]/ || /^      -/ {
    sub(/^ +/, "")
    gap = index($0 "  ", "  ")
    print ".TP\n\\fB" escape(substr($0, 1, gap - 1)) "\\fR"
    if (gap <= length($0))
        print escape(substr($0, gap))
    paragraph = 0
    next
}

paragraph { print ".PP"; paragraph = 0 }
{ print escape($0) }

END {
    section("SEE ALSO")
    print escape(related)
}
