package tables

import (
	"slices"
	"strings"

	"spile/core/data"
)

// personalElements are the data elements of fields that often name or describe
// a person. The numbers of vendors and customers are left to the user: most are
// companies', and analyses join by them.
var personalElements = strings.Fields(`
	USNAM ERNAM AENAM UNAME SYUNAME XUBNAME CDUSERNAME AS4USER PPNAM AFNAM WEMPF ERNAM_RF ERFNAM
	XUANAME BU_CRUSR BU_CHUSR PERNR_D PERSNO P_PERNR AD_PERSNUM

	NAME1_GP NAME2_GP NAME3_GP NAME4_GP NAMEV_VP SORTL MCDD1 MCDD2 MCDK1 MCDK2 KOINH_FI VERKF EVERK DZNME1
	AD_NAME1 AD_NAME2 AD_NAME3 AD_NAME4 AD_NAMEFIR AD_NAMELAS AD_NAMTEXT AD_NAME_CO
	BU_NAMEP_F BU_NAMEP_L BU_NAME1TX BU_MCNAME1 BU_MCNAME2 BU_KOINH PAD_VORNA PAD_NACHN EMNAM

	STRAS_GP PFACH PSTLZ ORT01_GP ORT02_GP AD_STREET AD_HSNM1 AD_PSTCD1 AD_CITY1 PAD_STRAS
	PSTL2 MCDK3 MCDD3 DZSTRA DZORT1 DZPSTL DZPST2
	TELF1 TELF2 TELFX AD_TLNMBR AD_TLNMBR1 AD_FXNMBR AD_FXNMBR1 AD_MBNMBR1 AD_SMTPADR

	BANKN BANKN35 BU_BANKN DZBNKN DZBNKN35 IBAN DZIBAN CCNUM STCD1 STCD2 STCD3 STCD4 STCD5 STCEG BPTAXNUM PRDNI
	GBDAT GBDAT_Q GBORT_Q BU_BIRTHDT`)

// carrierElements are those of the fields of change documents that hold keys
// and values of other tables.
var carrierElements = []string{"CDFLDVALO", "CDFLDVALN", "CDTABKEY", "CDOBJECTV"}

func privacyOf(dataElement string) data.Privacy {
	switch {
	case slices.Contains(personalElements, dataElement):
		return data.Personal
	case slices.Contains(carrierElements, dataElement):
		return data.Carrier
	}
	return ""
}
