package main

import "github.com/spf13/cobra"

// addExamples gives an example to the commands that cobra itself supplies.
func addExamples(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, c := range []struct {
		path    []string
		example string
	}{
		{[]string{"help"}, "vaude help bench regex"},
		{[]string{"completion"}, "source <(vaude completion bash)"},
		{[]string{"completion", "bash"}, "source <(vaude completion bash)"},
		{[]string{"completion", "zsh"}, "source <(vaude completion zsh)"},
		{[]string{"completion", "fish"}, "vaude completion fish | source"},
		{[]string{"completion", "powershell"}, "vaude completion powershell | Out-String | Invoke-Expression"},
	} {
		if cmd, _, err := root.Find(c.path); err == nil {
			cmd.Example = "  " + c.example
		}
	}
}
