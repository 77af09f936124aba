// Package syntax parses Lua 5.4 and Luau into one tree.
//
// [Parse] returns a [File]. Every [Node] has a [Span], every [Name] is resolved
// to its [Variable] or known to be global, and every [Goto] has its [Label].
// [Walk] visits a tree. Luau's types are checked for form and left out.
//
// Errors have the wording of lua5.4. No tree is deeper than a few thousand
// nodes, so code that recurses over one needs no limit of its own.
package syntax

// Dialect selects a language.
type Dialect uint8

// The dialects.
const (
	Lua54 Dialect = iota
	Luau
)

// Pos is a place in the source. Lines and columns count from 1 and offsets from
// 0; columns and offsets count bytes.
type Pos struct{ Offset, Line, Column int32 }

// Span is the source from Start up to, and without, End.
type Span struct{ Start, End Pos }

// Range returns the span itself, which makes every node a [Node].
func (s Span) Range() Span { return s }

// Line is the line on which the span starts.
func (s Span) Line() int { return int(s.Start.Line) }

// Node is an [Expr], a [Stmt] or a [*Block].
type Node interface {
	Range() Span
	Line() int
}

// File is a parsed chunk.
type File struct {
	// Main is the chunk as a function of "...".
	Main *Function
	// Env is the chunk's own _ENV, which is declared outside Main.
	Env      *Variable
	Comments []Comment
}

// Comment is a comment, with its dashes and brackets.
type Comment struct {
	Span
	Text string
}

// Variable is one declaration of a local, a parameter or a loop variable.
type Variable struct {
	Span // of the name where it is declared
	Name string
	// Attribute is "const", "close" or empty.
	Attribute string
	// Owner is the function that declares it, and nil for [File.Env].
	Owner *Function
	// Value is the expression that a local statement pairs with it, if any.
	Value Expr
	// Uses lists its reads and writes in source order. Those of an _ENV include
	// the globals that are looked up in it.
	Uses []*Name
	// Assigned says that an assignment sets it, and Captured that an inner function uses it.
	Assigned, Captured bool
}

// Block is a list of statements with a scope of its own.
type Block struct {
	Span
	Stmts []Stmt
}

// Expr is an expression.
type Expr interface {
	Node
	expr()
}

// The expressions.
type (
	// Nil is "nil".
	Nil struct{ Span }
	// Bool is "true" or "false".
	Bool struct {
		Span
		Value bool
	}
	// Number is a numeral. In Luau it is always a float.
	Number struct {
		Span
		Numeral
	}
	// String is a string literal, or a name that stands for one, as in a.name.
	String struct {
		Span
		Value string
	}
	// Vararg is "...".
	Vararg struct{ Span }
	// Name is a use of a variable. A local has Var; a global has instead the
	// Env in which it is looked up.
	Name struct {
		Span
		Name     string
		Var, Env *Variable
		// Assigned says that it is the target of an assignment.
		Assigned bool
	}
	// Index is Object[Key] or Object.name.
	Index struct {
		Span
		Object, Key Expr
	}
	// Call is Func(Args) or, with a Method, Func:Method(Args).
	Call struct {
		Span
		Func   Expr
		Method *String
		Args   []Expr
		// Open is where the arguments start.
		Open Pos
	}
	// Function is a function body. A method's first parameter is its "self".
	Function struct {
		Span
		// Name is the name in its declaration, such as "a.b:c", or empty.
		Name     string
		Params   []*Variable
		IsVararg bool
		// Closes says that it declares a <close> variable.
		Closes bool
		// Captures lists the outer variables that it, or a function inside it, uses.
		Captures []*Variable
		Body     *Block
	}
	// Table is a table constructor.
	Table struct {
		Span
		Fields []Field
	}
	// Unary is an operator before its operand.
	Unary struct {
		Span
		Op      Op
		Operand Expr
	}
	// Binary is an operator, which stands At, between two operands.
	Binary struct {
		Span
		Op          Op
		At          Pos
		Left, Right Expr
	}
	// Paren is (Inner) or a Luau cast. Both keep one value.
	Paren struct {
		Span
		Inner Expr
	}
	// IfElse is Luau's if-expression. An elseif is an IfElse in Else.
	IfElse struct {
		Span
		Cond, Then, Else Expr
	}
	// Interpolation is Luau's `text {value}`: its texts and values in order.
	Interpolation struct {
		Span
		Parts []Expr
	}
)

// Field is an item of a [Table]. A list item has no Key.
type Field struct{ Key, Value Expr }

// Stmt is a statement.
type Stmt interface {
	Node
	stmt()
}

// The statements.
type (
	// Local is "local Vars = Values".
	Local struct {
		Span
		Vars   []*Variable
		Values []Expr
	}
	// LocalFunction is "local function Var".
	LocalFunction struct {
		Span
		Var  *Variable
		Func *Function
	}
	// Assign is "Targets = Values", or a declaration such as "function a.b()".
	// A target is a [*Name] or an [*Index].
	Assign struct {
		Span
		Targets, Values []Expr
	}
	// CompoundAssign is Luau's "Target Op= Value".
	CompoundAssign struct {
		Span
		Op            Op
		Target, Value Expr
	}
	// CallStmt is a call whose results are dropped.
	CallStmt struct {
		Span
		Call *Call
	}
	// Do is "do Body end".
	Do struct {
		Span
		Body *Block
	}
	// If has a clause for "if" and each "elseif". Else may be nil.
	If struct {
		Span
		Clauses []Clause
		Else    *Block
	}
	// While is "while Cond do Body end".
	While struct {
		Span
		Cond Expr
		Body *Block
	}
	// Repeat is "repeat Body until Cond".
	Repeat struct {
		Span
		Body *Block
		Cond Expr
	}
	// NumericFor is "for Var = First, Limit, Step do Body end". Step may be nil.
	NumericFor struct {
		Span
		Var                *Variable
		First, Limit, Step Expr
		Body               *Block
	}
	// GenericFor is "for Vars in Values do Body end".
	GenericFor struct {
		Span
		Vars   []*Variable
		Values []Expr
		Body   *Block
	}
	// Return is "return Values".
	Return struct {
		Span
		Values []Expr
	}
	// Break is "break".
	Break struct{ Span }
	// Continue is Luau's "continue".
	Continue struct{ Span }
	// Goto is "goto Name".
	Goto struct {
		Span
		Name  string
		Label *Label
	}
	// Label is "::Name::".
	Label struct {
		Span
		Name string
	}
)

// Clause is a condition of an [If] and the block that it guards.
type Clause struct {
	Cond Expr
	Body *Block
}

func (*Nil) expr()           {}
func (*Bool) expr()          {}
func (*Number) expr()        {}
func (*String) expr()        {}
func (*Vararg) expr()        {}
func (*Name) expr()          {}
func (*Index) expr()         {}
func (*Call) expr()          {}
func (*Function) expr()      {}
func (*Table) expr()         {}
func (*Unary) expr()         {}
func (*Binary) expr()        {}
func (*Paren) expr()         {}
func (*IfElse) expr()        {}
func (*Interpolation) expr() {}

func (*Local) stmt()          {}
func (*LocalFunction) stmt()  {}
func (*Assign) stmt()         {}
func (*CompoundAssign) stmt() {}
func (*CallStmt) stmt()       {}
func (*Do) stmt()             {}
func (*If) stmt()             {}
func (*While) stmt()          {}
func (*Repeat) stmt()         {}
func (*NumericFor) stmt()     {}
func (*GenericFor) stmt()     {}
func (*Return) stmt()         {}
func (*Break) stmt()          {}
func (*Continue) stmt()       {}
func (*Goto) stmt()           {}
func (*Label) stmt()          {}

// Op is an operator.
type Op uint8

// The operators. Those up to [BitNot] work on numbers.
const (
	Add Op = iota
	Sub
	Mul
	Div
	FloorDiv
	Mod
	Pow
	Neg
	BitAnd
	BitOr
	BitXor
	ShiftLeft
	ShiftRight
	BitNot
	Concat
	Equal
	NotEqual
	Less
	LessEqual
	Greater
	GreaterEqual
	And
	Or
	Not
	Len
)
