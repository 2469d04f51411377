package world

import "slices"

// Extend adds rows to a table whose rows are listed, such as TSTC. It must be called
// before the first read, and does nothing if the table is missing or was replaced.
func (w *World) Extend(table string, rows func() []Row) {
	s, ok := w.sources[table]
	if !ok || slices.ContainsFunc(w.config.Tables, func(t Table) bool { return t.Name == table }) {
		return
	}
	own := s.list
	s.list = func(w *World, at moment) []Row { return slices.Concat(own(w, at), rows()) }
	w.sources[table] = s
}

// programTables tell of programs, their variants, their jobs and their users.
func programTables() []source {
	const cleaner, variant = "RSBTCDEL2", "WEEKLY"
	transaction, language := tcode.check("").key(), lang("SPRSL").key()
	program := char("NAME", 40, "ABAP Program Name").key()
	variantKey := []Field{program.named("REPORT"), char("VARIANT", 14, "Variant Name").key()}
	return []source{
		constant("TSTCT", "Transaction Code Texts", []Field{language, transaction, char("TTEXT", 36, "Transaction Text").lower()},
			Row{"E", "FB50", "G/L Account Posting"}, Row{"E", "FBN1", "Accounting Document Number Ranges"}),
		constant("TSTCP", "Parameters for Transactions", []Field{transaction, char("PARAM", 254, "Parameters").lower()},
			Row{"FBN1", "/*SNUM NRIV-OBJECT=RF_BELEG;"}),
		constant("TRDIR", "Programs", []Field{program, char("SUBC", 1, "Program Type"), char("SECU", 8, "Authorization Group")},
			Row{cleaner, "1", ""}, Row{"SAPLMR1M", "F", ""}, Row{"SAPMF02K", "M", ""}, Row{"SAPMF05A", "M", ""}, Row{"SAPMM06E", "M", ""}),
		constant("TRDIRT", "Titles of Programs", []Field{program, language, char("TEXT", 70, "Title").lower()},
			Row{cleaner, "E", "Deletion of Jobs"}),
		constant("VARID", "Variant Directory", slices.Concat([]Field{mandt}, variantKey), Row{Client, cleaner, variant}),
		constant("VARIT", "Variant Texts",
			slices.Concat([]Field{mandt, lang("LANGU").key()}, variantKey, []Field{char("VTEXT", 30, "Variant Text").lower()}),
			Row{Client, "E", cleaner, variant, "Older than a week"}),
		constant("TBTCO", "Job Status Overview", []Field{
			char("JOBNAME", 32, "Job Name").key(), char("JOBCOUNT", 8, "Job ID").key(),
			char("SDLUNAME", 12, "Scheduled By"), char("STATUS", 1, "Job Status"),
		}, Row{"SAP_REORG_JOBS", "00150000", "BATCH_FI", "S"}),
		constant("USR01", "User Defaults", []Field{
			mandt, char("BNAME", 12, "User Name").key(), char("SPLD", 4, "Output Device"),
			char("DATFM", 1, "Date Format"), char("DCPFM", 1, "Decimal Format"),
		}, mapRows(users, func(user string) Row { return Row{Client, user, "", "2", "X"} })...),
	}
}
