FUNCTION-POOL zspile.

* Spile refuses any other version, and the module any other caller.
CONSTANTS interface_version TYPE i VALUE 1.
CONSTANTS max_characters TYPE i VALUE 100000000.
CONSTANTS: BEGIN OF reasons,
             no_report      TYPE i VALUE 1,
             not_authorized TYPE i VALUE 2,
             no_variant     TYPE i VALUE 3,
             not_tabular    TYPE i VALUE 4,
             too_large      TYPE i VALUE 5,
           END OF reasons.

TYPES ty_selections TYPE STANDARD TABLE OF rsparams WITH DEFAULT KEY.
TYPES ty_screen_fields TYPE STANDARD TABLE OF scr_info WITH DEFAULT KEY.
TYPES ty_fields TYPE STANDARD TABLE OF dfies WITH DEFAULT KEY.


CLASS lcx_refusal DEFINITION INHERITING FROM cx_static_check FINAL.
  PUBLIC SECTION.
    DATA reason TYPE i READ-ONLY.
    METHODS constructor IMPORTING reason TYPE i.
ENDCLASS.

CLASS lcx_refusal IMPLEMENTATION.
  METHOD constructor.
    super->constructor( ).
    me->reason = reason.
  ENDMETHOD.
ENDCLASS.


* SUBMIT checks no transaction, so the guard asks for what a person would
* need: a transaction that starts this very report, or else SA38.
CLASS lcl_guard DEFINITION FINAL.
  PUBLIC SECTION.
    CLASS-METHODS check
      IMPORTING report TYPE programm
                tcode  TYPE tcode
      RAISING   lcx_refusal.
  PRIVATE SECTION.
    CLASS-METHODS starts
      IMPORTING report        TYPE programm
                tcode         TYPE tcode
      RETURNING VALUE(result) TYPE abap_bool.
ENDCLASS.

CLASS lcl_guard IMPLEMENTATION.
  METHOD check.
    DATA program_group TYPE trdir-secu.
    DATA needed TYPE tcode VALUE 'SA38'.

    SELECT SINGLE secu FROM trdir INTO program_group WHERE name = report AND subc = '1'.
    IF sy-subrc <> 0.
      RAISE EXCEPTION TYPE lcx_refusal EXPORTING reason = reasons-no_report.
    ENDIF.

    IF tcode IS NOT INITIAL.
      IF starts( report = report
                 tcode  = tcode ) = abap_false.
        RAISE EXCEPTION TYPE lcx_refusal EXPORTING reason = reasons-not_authorized.
      ENDIF.
      needed = tcode.
    ENDIF.
    CALL FUNCTION 'AUTHORITY_CHECK_TCODE'
      EXPORTING
        tcode  = needed
      EXCEPTIONS
        ok     = 0
        not_ok = 1
        OTHERS = 2.
    IF sy-subrc <> 0.
      RAISE EXCEPTION TYPE lcx_refusal EXPORTING reason = reasons-not_authorized.
    ENDIF.

    IF program_group IS NOT INITIAL.
      AUTHORITY-CHECK OBJECT 'S_PROGRAM'
        ID 'P_GROUP' FIELD program_group
        ID 'P_ACTION' FIELD 'SUBMIT'.
      IF sy-subrc <> 0.
        RAISE EXCEPTION TYPE lcx_refusal EXPORTING reason = reasons-not_authorized.
      ENDIF.
    ENDIF.
  ENDMETHOD.

  METHOD starts.
    DATA started TYPE tstc-pgmna.
    DATA entry TYPE tstcp-param.
    DATA pairs TYPE string.

    SELECT SINGLE pgmna FROM tstc INTO started WHERE tcode = tcode.
    IF sy-subrc = 0 AND started = report.
      result = abap_true.
      RETURN.
    ENDIF.
    SELECT SINGLE param FROM tstcp INTO entry WHERE tcode = tcode.
    IF sy-subrc = 0.
      pairs = |{ entry };|.
      CONDENSE pairs NO-GAPS.
      result = boolc( pairs CS |D_SREPOVARI-REPORT={ report };| OR pairs CS |RS38M-PROGRAMM={ report };| ).
    ENDIF.
  ENDMETHOD.
ENDCLASS.


CLASS lcl_types DEFINITION FINAL.
  PUBLIC SECTION.
    "! The dictionary's entry for an elementary type, or one that is made up for it.
    CLASS-METHODS field
      IMPORTING name          TYPE csequence
                element       TYPE REF TO cl_abap_elemdescr
      RETURNING VALUE(result) TYPE dfies.
  PRIVATE SECTION.
    CLASS-METHODS built_in
      IMPORTING element       TYPE REF TO cl_abap_elemdescr
      RETURNING VALUE(result) TYPE dfies.
ENDCLASS.

CLASS lcl_types IMPLEMENTATION.
  METHOD field.
    IF element->is_ddic_type( ) = abap_true.
      element->get_ddic_field( RECEIVING  p_flddescr = result
                               EXCEPTIONS OTHERS     = 1 ).
      IF sy-subrc <> 0.
        CLEAR result.
      ENDIF.
    ENDIF.
    IF result IS INITIAL.
      result = built_in( element ).
    ENDIF.
    " A packed field can hold one digit more than the dictionary says.
    IF element->type_kind = 'P'.
      result-leng = 2 * element->length - 1.
      result-decimals = element->decimals.
    ENDIF.
    result-fieldname = name.
    CLEAR: result-keyflag, result-reftable, result-reffield.
  ENDMETHOD.

  METHOD built_in.
    result-lowercase = abap_true.
    result-leng = element->length / cl_abap_char_utilities=>charsize.
    CASE element->type_kind.
      WHEN 'C'.
        result-datatype = 'CHAR'.
      WHEN 'N'.
        result-datatype = 'NUMC'.
      WHEN 'D'.
        result-datatype = 'DATS'.
      WHEN 'T'.
        result-datatype = 'TIMS'.
      WHEN 'P'.
        result-datatype = 'DEC'.
      WHEN 'I' OR 'b' OR 's'.
        result-datatype = 'INT4'.
      WHEN '8'.
        result-datatype = 'INT8'.
      WHEN 'F'.
        result-datatype = 'FLTP'.
        result-leng = 16.
      WHEN 'a' OR 'e'.
        result-datatype = 'D34N'.
        result-leng = 34.
      WHEN 'p'.
        result-datatype = 'UTCL'.
        result-leng = 27.
      WHEN 'X'.
        result-datatype = 'RAW'.
        result-leng = element->length.
      WHEN 'y'.
        result-datatype = 'RSTR'.
        result-leng = 0.
      WHEN OTHERS.
        result-datatype = 'STRG'.
        result-leng = 0.
    ENDCASE.
  ENDMETHOD.
ENDCLASS.


CLASS lcl_screen DEFINITION FINAL.
  PUBLIC SECTION.
    CLASS-METHODS describe
      IMPORTING report        TYPE programm
      EXPORTING defaults      TYPE ty_selections
                screen_fields TYPE ty_screen_fields
                fields        TYPE ty_fields
      RAISING   lcx_refusal.
  PRIVATE SECTION.
    TYPES ty_texts TYPE STANDARD TABLE OF textpool WITH DEFAULT KEY.
    "! Needs the report to be loaded.
    CLASS-METHODS field
      IMPORTING report        TYPE programm
                selection     TYPE rsparams
                texts         TYPE ty_texts
      RETURNING VALUE(result) TYPE dfies.
ENDCLASS.

CLASS lcl_screen IMPLEMENTATION.
  METHOD describe.
    DATA texts TYPE ty_texts.
    DATA selection TYPE rsparams.
    DATA described TYPE dfies.

    CLEAR: defaults, screen_fields, fields.
    CALL FUNCTION 'RS_SELSCREEN_INFO'
      EXPORTING
        report        = report
      TABLES
        field_info    = screen_fields
      EXCEPTIONS
        no_selections = 1
        OTHERS        = 2.
    IF sy-subrc = 1.
      RETURN.
    ELSEIF sy-subrc <> 0.
      RAISE EXCEPTION TYPE lcx_refusal EXPORTING reason = reasons-no_report.
    ENDIF.

    " This loads the report, but does not start it.
    CALL FUNCTION 'RS_REFRESH_FROM_SELECTOPTIONS'
      EXPORTING
        curr_report     = report
      TABLES
        selection_table = defaults
      EXCEPTIONS
        OTHERS          = 1.
    IF sy-subrc <> 0.
      RAISE EXCEPTION TYPE lcx_refusal EXPORTING reason = reasons-no_report.
    ENDIF.

    READ TEXTPOOL report INTO texts LANGUAGE sy-langu.
    LOOP AT defaults INTO selection.
      described = field( report    = report
                         selection = selection
                         texts     = texts ).
      APPEND described TO fields.
    ENDLOOP.
    DELETE fields WHERE fieldname IS INITIAL.
  ENDMETHOD.

  METHOD field.
    DATA name TYPE string.
    DATA described TYPE REF TO cl_abap_typedescr.
    DATA element TYPE REF TO cl_abap_elemdescr.
    DATA label TYPE textpool.
    FIELD-SYMBOLS <value> TYPE any.

    name = |({ report }){ selection-selname }|.
    IF selection-kind = 'S'.
      name = |{ name }-LOW|.
    ENDIF.
    ASSIGN (name) TO <value>.
    IF sy-subrc <> 0.
      RETURN.
    ENDIF.
    described = cl_abap_typedescr=>describe_by_data( <value> ).
    IF described->kind <> cl_abap_typedescr=>kind_elem.
      RETURN.
    ENDIF.
    element ?= described.
    result = lcl_types=>field( name    = selection-selname
                               element = element ).

    " A selection text follows eight flags. D means that the dictionary's text is used.
    READ TABLE texts INTO label WITH KEY id = 'S' key = selection-selname.
    IF sy-subrc = 0 AND label-entry(1) <> 'D'.
      result-fieldtext = label-entry+8.
    ENDIF.
  ENDMETHOD.
ENDCLASS.


CLASS lcl_alv DEFINITION FINAL.
  PUBLIC SECTION.
    METHODS constructor.
    "! Runs the report, and keeps the table that it hands to ALV instead of showing it.
    METHODS capture
      IMPORTING report     TYPE programm
                variant    TYPE raldb_vari
                selections TYPE ty_selections
      RAISING   lcx_refusal.
    "! Returns nothing if the report has shown nothing.
    METHODS serialize
      EXPORTING fields    TYPE ty_fields
                row_count TYPE i
                cells     TYPE string
      RAISING   lcx_refusal.
  PRIVATE SECTION.
    DATA rows TYPE REF TO data.
    DATA catalog TYPE lvc_t_fcat.
    DATA specials TYPE string.
    METHODS launch
      IMPORTING report     TYPE programm
                variant    TYPE raldb_vari
                selections TYPE ty_selections
      RAISING   lcx_refusal.
    METHODS wrote_list RETURNING VALUE(result) TYPE abap_bool.
    METHODS columns
      RETURNING VALUE(result) TYPE ty_fields
      RAISING   lcx_refusal.
    METHODS cell
      IMPORTING content       TYPE simple
      RETURNING VALUE(result) TYPE string.
ENDCLASS.

CLASS lcl_alv IMPLEMENTATION.
  METHOD constructor.
    DATA code TYPE i.
    DATA character TYPE c LENGTH 1.

    specials = `%|`.
    DO 32 TIMES.
      code = sy-index - 1.
      character = cl_abap_conv_in_ce=>uccpi( code ).
      CONCATENATE specials character INTO specials RESPECTING BLANKS.
    ENDDO.
  ENDMETHOD.

  METHOD capture.
    DATA items TYPE REF TO data.
    DATA metadata TYPE cl_salv_bs_runtime_info=>s_type_metadata.

    " An earlier call on this connection may have left a table or a list.
    cl_salv_bs_runtime_info=>clear_all( ).
    CALL FUNCTION 'LIST_FREE_MEMORY'.
    launch( report     = report
            variant    = variant
            selections = selections ).
    TRY.
        cl_salv_bs_runtime_info=>get_data_ref( IMPORTING r_data      = rows
                                                         r_data_line = items ).
        metadata = cl_salv_bs_runtime_info=>get_metadata( ).
        catalog = metadata-t_fcat.
      CATCH cx_salv_bs_sc_runtime_info.
        CLEAR catalog.
    ENDTRY.
    cl_salv_bs_runtime_info=>clear_all( ).

    " A hierarchical list has items under each row.
    IF items IS BOUND OR ( rows IS NOT BOUND AND wrote_list( ) = abap_true ).
      RAISE EXCEPTION TYPE lcx_refusal EXPORTING reason = reasons-not_tabular.
    ENDIF.
  ENDMETHOD.

  METHOD launch.
    DATA missing TYPE sy-subrc.

    IF variant IS NOT INITIAL.
      CALL FUNCTION 'RS_VARIANT_EXISTS'
        EXPORTING
          report  = report
          variant = variant
        IMPORTING
          r_c     = missing
        EXCEPTIONS
          OTHERS  = 1.
      IF sy-subrc <> 0 OR missing <> 0.
        RAISE EXCEPTION TYPE lcx_refusal EXPORTING reason = reasons-no_variant.
      ENDIF.
    ENDIF.

    cl_salv_bs_runtime_info=>set( display  = abap_false
                                  metadata = abap_true
                                  data     = abap_true ).
    IF variant IS INITIAL.
      SUBMIT (report) WITH SELECTION-TABLE selections
        EXPORTING LIST TO MEMORY AND RETURN.
    ELSE.
      SUBMIT (report) USING SELECTION-SET variant WITH SELECTION-TABLE selections
        EXPORTING LIST TO MEMORY AND RETURN.
    ENDIF.
  ENDMETHOD.

  METHOD wrote_list.
    DATA list TYPE STANDARD TABLE OF abaplist WITH DEFAULT KEY.

    CALL FUNCTION 'LIST_FROM_MEMORY'
      TABLES
        listobject = list
      EXCEPTIONS
        not_found  = 1
        OTHERS     = 2.
    result = boolc( sy-subrc <> 1 ).
  ENDMETHOD.

  METHOD columns.
    DATA table_type TYPE REF TO cl_abap_tabledescr.
    DATA line_type TYPE REF TO cl_abap_datadescr.
    DATA row_type TYPE REF TO cl_abap_structdescr.
    DATA component TYPE abap_compdescr.
    DATA described TYPE REF TO cl_abap_datadescr.
    DATA element TYPE REF TO cl_abap_elemdescr.
    DATA column TYPE lvc_s_fcat.
    DATA entry TYPE dfies.

    table_type ?= cl_abap_typedescr=>describe_by_data_ref( rows ).
    line_type = table_type->get_table_line_type( ).
    IF line_type->kind <> cl_abap_typedescr=>kind_struct.
      RAISE EXCEPTION TYPE lcx_refusal EXPORTING reason = reasons-not_tabular.
    ENDIF.
    row_type ?= line_type.

    " Hidden columns count too, so that the result does not depend on a layout.
    " Fields that ALV can never show, such as colours, do not.
    LOOP AT row_type->components INTO component.
      CLEAR column.
      READ TABLE catalog INTO column WITH KEY fieldname = component-name.
      IF ( sy-subrc <> 0 AND catalog IS NOT INITIAL ) OR column-tech = abap_true.
        CONTINUE.
      ENDIF.
      described = row_type->get_component_type( component-name ).
      IF described->kind <> cl_abap_typedescr=>kind_elem.
        CONTINUE.
      ENDIF.
      element ?= described.
      entry = lcl_types=>field( name    = component-name
                                element = element ).
      entry-reffield = column-cfieldname.
      IF column-coltext IS NOT INITIAL.
        entry-fieldtext = column-coltext.
      ELSEIF column-scrtext_l IS NOT INITIAL.
        entry-fieldtext = column-scrtext_l.
      ENDIF.
      APPEND entry TO result.
    ENDLOOP.

    " A column such as HEADER-BELNR lies in a nested structure, and must not go missing.
    LOOP AT catalog TRANSPORTING NO FIELDS WHERE fieldname CA '-' AND tech = abap_false.
      CLEAR result.
    ENDLOOP.
    IF result IS INITIAL.
      RAISE EXCEPTION TYPE lcx_refusal EXPORTING reason = reasons-not_tabular.
    ENDIF.
  ENDMETHOD.

  METHOD serialize.
    DATA escaped TYPE string.
    FIELD-SYMBOLS <rows> TYPE ANY TABLE.
    FIELD-SYMBOLS <row> TYPE any.
    FIELD-SYMBOLS <field> TYPE dfies.
    FIELD-SYMBOLS <value> TYPE simple.

    CLEAR: fields, row_count, cells.
    IF rows IS NOT BOUND.
      RETURN.
    ENDIF.
    fields = columns( ).
    ASSIGN rows->* TO <rows>.
    row_count = lines( <rows> ).
    LOOP AT <rows> ASSIGNING <row>.
      LOOP AT fields ASSIGNING <field>.
        ASSIGN COMPONENT <field>-fieldname OF STRUCTURE <row> TO <value>.
        ASSERT sy-subrc = 0.
        escaped = cell( <value> ).
        CONCATENATE cells escaped `|` INTO cells.
      ENDLOOP.
      IF strlen( cells ) > max_characters.
        RAISE EXCEPTION TYPE lcx_refusal EXPORTING reason = reasons-too_large.
      ENDIF.
    ENDLOOP.
  ENDMETHOD.

  METHOD cell.
    DATA offset TYPE i.
    DATA special TYPE string.
    DATA code TYPE x LENGTH 1.

    " A template applies no user format, conversion exit or currency.
    result = |{ content }|.
    IF result NA specials.
      RETURN.
    ENDIF.
    result = replace( val = result sub = `%` with = `%25` occ = 0 ).
    result = replace( val = result sub = `|` with = `%7C` occ = 0 ).
    DO 32 TIMES.
      code = sy-index - 1.
      offset = sy-index + 1.
      special = specials+offset(1).
      result = replace( val = result sub = special with = |%{ code }| occ = 0 ).
    ENDDO.
  ENDMETHOD.
ENDCLASS.
