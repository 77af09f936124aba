package syntax

// Walk calls visit for node and, if that returns true, walks its children in source order.
func Walk(node Node, visit func(Node) bool) {
	if node == nil || !visit(node) {
		return
	}
	switch n := node.(type) {
	case *Block:
		walkList(n.Stmts, visit)
	case *Index:
		walkEach(visit, n.Object, n.Key)
	case *Call:
		Walk(n.Func, visit)
		if n.Method != nil {
			Walk(n.Method, visit)
		}
		walkList(n.Args, visit)
	case *Function:
		Walk(n.Body, visit)
	case *Table:
		for _, field := range n.Fields {
			walkEach(visit, field.Key, field.Value)
		}
	case *Unary:
		Walk(n.Operand, visit)
	case *Binary:
		walkEach(visit, n.Left, n.Right)
	case *Paren:
		Walk(n.Inner, visit)
	case *IfElse:
		walkEach(visit, n.Cond, n.Then, n.Else)
	case *Interpolation:
		walkList(n.Parts, visit)
	case *Local:
		walkList(n.Values, visit)
	case *LocalFunction:
		Walk(n.Func, visit)
	case *Assign:
		walkList(n.Targets, visit)
		walkList(n.Values, visit)
	case *CompoundAssign:
		walkEach(visit, n.Target, n.Value)
	case *CallStmt:
		Walk(n.Call, visit)
	case *Do:
		Walk(n.Body, visit)
	case *If:
		for _, clause := range n.Clauses {
			walkEach(visit, clause.Cond, clause.Body)
		}
		if n.Else != nil {
			Walk(n.Else, visit)
		}
	case *While:
		walkEach(visit, n.Cond, n.Body)
	case *Repeat:
		walkEach(visit, n.Body, n.Cond)
	case *NumericFor:
		walkEach(visit, n.First, n.Limit, n.Step, n.Body)
	case *GenericFor:
		walkList(n.Values, visit)
		Walk(n.Body, visit)
	case *Return:
		walkList(n.Values, visit)
	}
}

func walkEach(visit func(Node) bool, nodes ...Node) { walkList(nodes, visit) }

func walkList[N Node](nodes []N, visit func(Node) bool) {
	for _, node := range nodes {
		Walk(node, visit)
	}
}
