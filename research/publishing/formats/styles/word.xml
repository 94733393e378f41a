<!-- The styles of the Word export. word.py fills in the fields. Word requires each element's children in this order. -->
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
  <w:docDefaults>
    <w:rPrDefault><w:rPr>
      <w:rFonts w:ascii="Calibri" w:hAnsi="Calibri" w:eastAsia="$east_asian_font" w:cs="Arial"/>
      <w:sz w:val="22"/><w:szCs w:val="22"/>
      <w:lang w:val="$latin" w:eastAsia="$east_asian" w:bidi="$complex"/>
    </w:rPr></w:rPrDefault>
  </w:docDefaults>
  <w:style w:type="paragraph" w:default="1" w:styleId="Normal">
    <w:name w:val="Normal"/><w:qFormat/>
    <w:pPr><w:widowControl/><w:bidi w:val="$rtl"/><w:spacing w:after="140" w:line="271" w:lineRule="auto"/></w:pPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Title">
    <w:name w:val="Title"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
    <w:pPr><w:keepNext/><w:pBdr><w:bottom w:val="single" w:sz="10" w:space="6" w:color="1B5686"/></w:pBdr><w:spacing w:before="0" w:after="140" w:line="240" w:lineRule="auto"/></w:pPr>
    <w:rPr><w:b/><w:bCs/><w:sz w:val="44"/><w:szCs w:val="44"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Heading1">
    <w:name w:val="heading 1"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
    <w:pPr><w:keepNext/><w:spacing w:before="340" w:after="110" w:line="240" w:lineRule="auto"/><w:outlineLvl w:val="0"/></w:pPr>
    <w:rPr><w:b/><w:bCs/><w:color w:val="1B5686"/><w:sz w:val="29"/><w:szCs w:val="29"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Heading2">
    <w:name w:val="heading 2"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
    <w:pPr><w:keepNext/><w:spacing w:before="240" w:after="80" w:line="240" w:lineRule="auto"/><w:outlineLvl w:val="1"/></w:pPr>
    <w:rPr><w:b/><w:bCs/><w:sz w:val="24"/><w:szCs w:val="24"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Caption">
    <w:name w:val="caption"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
    <w:pPr><w:keepNext/><w:spacing w:before="200" w:after="80"/></w:pPr>
    <w:rPr><w:b/><w:bCs/><w:sz w:val="20"/><w:szCs w:val="20"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="ListBullet">
    <w:name w:val="List Bullet"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:numPr><w:numId w:val="1"/></w:numPr><w:spacing w:before="0" w:after="80"/></w:pPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="ListNumber">
    <w:name w:val="List Number"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:spacing w:before="0" w:after="80"/></w:pPr>
  </w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="Note">
    <w:name w:val="Note"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:rPr><w:color w:val="58636E"/><w:sz w:val="19"/><w:szCs w:val="19"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Footer">
    <w:name w:val="footer"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:jc w:val="center"/></w:pPr>
    <w:rPr><w:color w:val="58636E"/><w:sz w:val="17"/><w:szCs w:val="17"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="Notice">
    <w:name w:val="Notice"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr>
      <w:pBdr>
        <w:top w:val="single" w:sz="4" w:space="5" w:color="F3F5F7"/>
        <w:left w:val="single" w:sz="4" w:space="5" w:color="F3F5F7"/>
        <w:bottom w:val="single" w:sz="4" w:space="5" w:color="F3F5F7"/>
        <w:right w:val="single" w:sz="4" w:space="5" w:color="F3F5F7"/>
      </w:pBdr>
      <w:shd w:val="clear" w:color="auto" w:fill="F3F5F7"/><w:spacing w:before="160" w:after="160"/><w:ind w:left="110" w:right="110"/></w:pPr>
    <w:rPr><w:sz w:val="20"/><w:szCs w:val="20"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="Partial">
    <w:name w:val="Partial Report"/><w:basedOn w:val="Notice"/><w:qFormat/>
    <w:pPr>
      <w:pBdr>
        <w:top w:val="single" w:sz="4" w:space="5" w:color="FDEEE6"/>
        <w:left w:val="single" w:sz="4" w:space="5" w:color="FDEEE6"/>
        <w:bottom w:val="single" w:sz="4" w:space="5" w:color="FDEEE6"/>
        <w:right w:val="single" w:sz="4" w:space="5" w:color="FDEEE6"/>
      </w:pBdr>
      <w:shd w:val="clear" w:color="auto" w:fill="FDEEE6"/></w:pPr>
  </w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="Listing">
    <w:name w:val="Listing"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr>
      <w:pBdr>
        <w:top w:val="single" w:sz="4" w:space="5" w:color="F3F5F7"/>
        <w:left w:val="single" w:sz="4" w:space="5" w:color="F3F5F7"/>
        <w:bottom w:val="single" w:sz="4" w:space="5" w:color="F3F5F7"/>
        <w:right w:val="single" w:sz="4" w:space="5" w:color="F3F5F7"/>
      </w:pBdr>
      <w:shd w:val="clear" w:color="auto" w:fill="F3F5F7"/><w:bidi w:val="0"/><w:spacing w:before="120" w:after="200" w:line="240" w:lineRule="auto"/><w:ind w:left="110" w:right="110"/></w:pPr>
    <w:rPr><w:rFonts w:ascii="Consolas" w:hAnsi="Consolas"/><w:noProof/><w:sz w:val="18"/><w:szCs w:val="18"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="TableText">
    <w:name w:val="Table Text"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:spacing w:before="60" w:after="60" w:line="240" w:lineRule="auto"/></w:pPr>
    <w:rPr><w:sz w:val="19"/><w:szCs w:val="19"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="TableHead">
    <w:name w:val="Table Head"/><w:basedOn w:val="TableText"/><w:qFormat/>
    <w:pPr><w:keepNext/></w:pPr>
    <w:rPr><w:b/><w:bCs/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="AfterTable">
    <w:name w:val="After Table"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:spacing w:before="0" w:after="0" w:line="160" w:lineRule="auto"/></w:pPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Bibliography">
    <w:name w:val="Bibliography"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:keepLines/><w:spacing w:before="0" w:after="120" w:line="250" w:lineRule="auto"/><w:ind w:left="520" w:hanging="520"/></w:pPr>
    <w:rPr><w:sz w:val="20"/><w:szCs w:val="20"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Quote">
    <w:name w:val="Quote"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:pBdr><w:$start w:val="single" w:sz="12" w:space="8" w:color="D5DBE1"/></w:pBdr><w:spacing w:before="0" w:after="120" w:line="250" w:lineRule="auto"/><w:ind w:left="200"/></w:pPr>
    <w:rPr><w:sz w:val="19"/><w:szCs w:val="19"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="SourceHeading">
    <w:name w:val="Source Heading"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:keepNext/><w:spacing w:before="200" w:after="80" w:line="240" w:lineRule="auto"/></w:pPr>
    <w:rPr><w:b/><w:bCs/><w:sz w:val="20"/><w:szCs w:val="20"/></w:rPr>
  </w:style>
  <w:style w:type="character" w:styleId="Hyperlink">
    <w:name w:val="Hyperlink"/>
    <w:rPr><w:color w:val="1B5686"/></w:rPr>
  </w:style>
  <w:style w:type="character" w:customStyle="1" w:styleId="Citation">
    <w:name w:val="Citation"/>
    <w:rPr><w:color w:val="1B5686"/><w:sz w:val="17"/><w:szCs w:val="17"/></w:rPr>
  </w:style>
  <w:style w:type="character" w:customStyle="1" w:styleId="Detail">
    <w:name w:val="Detail"/>
    <w:rPr><w:color w:val="58636E"/><w:sz w:val="17"/><w:szCs w:val="17"/></w:rPr>
  </w:style>
  <w:style w:type="character" w:customStyle="1" w:styleId="Unsupported">
    <w:name w:val="Unsupported"/>
    <w:rPr><w:shd w:val="clear" w:color="auto" w:fill="FDEEE6"/></w:rPr>
  </w:style>
  <w:style w:type="character" w:customStyle="1" w:styleId="Warning">
    <w:name w:val="Warning"/>
    <w:rPr><w:b/><w:bCs/><w:color w:val="9A2F12"/><w:sz w:val="19"/><w:szCs w:val="19"/></w:rPr>
  </w:style>
  <w:style w:type="character" w:customStyle="1" w:styleId="Code">
    <w:name w:val="Code"/>
    <w:rPr><w:rFonts w:ascii="Consolas" w:hAnsi="Consolas"/><w:noProof/><w:sz w:val="19"/><w:szCs w:val="19"/></w:rPr>
  </w:style>
  <w:style w:type="table" w:customStyle="1" w:styleId="ReportTable">
    <w:name w:val="Report Table"/>
    <w:tblPr>
      <w:tblBorders>
        <w:bottom w:val="single" w:sz="4" w:space="0" w:color="D5DBE1"/>
        <w:insideH w:val="single" w:sz="4" w:space="0" w:color="D5DBE1"/>
      </w:tblBorders>
      <w:tblCellMar><w:left w:w="100" w:type="dxa"/><w:right w:w="100" w:type="dxa"/></w:tblCellMar>
    </w:tblPr>
    <w:tblStylePr w:type="firstRow">
      <w:tcPr>
        <w:tcBorders><w:bottom w:val="single" w:sz="6" w:space="0" w:color="58636E"/></w:tcBorders>
        <w:shd w:val="clear" w:color="auto" w:fill="F3F5F7"/>
      </w:tcPr>
    </w:tblStylePr>
  </w:style>
</w:styles>
