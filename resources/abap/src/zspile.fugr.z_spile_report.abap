FUNCTION z_spile_report.
*"----------------------------------------------------------------------
*"*"Local Interface:
*"  IMPORTING
*"     VALUE(CALLER_VERSION) TYPE  INT4
*"     VALUE(REPORT) TYPE  PROGRAMM OPTIONAL
*"     VALUE(TCODE) TYPE  TCODE OPTIONAL
*"     VALUE(VARIANT) TYPE  RALDB_VARI OPTIONAL
*"     VALUE(RUN) TYPE  XFELD OPTIONAL
*"  EXPORTING
*"     VALUE(VERSION) TYPE  INT4
*"     VALUE(ROW_COUNT) TYPE  INT4
*"     VALUE(CELLS) TYPE  STRING
*"  TABLES
*"      SELECTIONS STRUCTURE  RSPARAMS OPTIONAL
*"      SCREEN_FIELDS STRUCTURE  SCR_INFO OPTIONAL
*"      FIELDS STRUCTURE  DFIES OPTIONAL
*"  EXCEPTIONS
*"      NO_REPORT
*"      NOT_AUTHORIZED
*"      NO_VARIANT
*"      NOT_TABULAR
*"      TOO_LARGE
*"----------------------------------------------------------------------
* Without RUN: SELECTIONS returns the parameters with their defaults,
* SCREEN_FIELDS their flags, and FIELDS their types and texts.
*
* With RUN: the report runs with its defaults or with VARIANT, and with
* SELECTIONS over these. FIELDS returns the columns of its ALV table, and
* CELLS the values as stored, row by row. Each value ends with |, and has
* %, | and control characters as % and two hexadecimal digits.
  DATA alv TYPE REF TO lcl_alv.
  DATA refusal TYPE REF TO lcx_refusal.

  version = interface_version.
  IF caller_version <> interface_version.
    RETURN.
  ENDIF.

  CLEAR: screen_fields[], fields[].
  TRY.
      lcl_guard=>check( report = report
                        tcode  = tcode ).
      IF run IS INITIAL.
        lcl_screen=>describe( EXPORTING report        = report
                              IMPORTING defaults      = selections[]
                                        screen_fields = screen_fields[]
                                        fields        = fields[] ).
      ELSE.
        CREATE OBJECT alv.
        alv->capture( report     = report
                      variant    = variant
                      selections = selections[] ).
        alv->serialize( IMPORTING fields    = fields[]
                                  row_count = row_count
                                  cells     = cells ).
      ENDIF.
    CATCH lcx_refusal INTO refusal.
      CASE refusal->reason.
        WHEN reasons-no_report.
          RAISE no_report.
        WHEN reasons-no_variant.
          RAISE no_variant.
        WHEN reasons-not_tabular.
          RAISE not_tabular.
        WHEN reasons-too_large.
          RAISE too_large.
        WHEN OTHERS.
          RAISE not_authorized.
      ENDCASE.
  ENDTRY.
ENDFUNCTION.
