"""The built-in table of extensions."""

RAW_EXTENSIONS = tuple(
    "cr2 cr3 crw nef nrw arw srf sr2 raf orf rw2 rwl pef ptx dng srw x3f 3fr fff iiq "
    "erf mef mos mrw kdc dcr gpr raw".split()
)

_EXTENSION_TABLE = {
    "Documents": """
        pdf doc docx docm dot dotx dotm rtf rtfd txt text md markdown mdx rst adoc asciidoc org tex
        bib odt ott fodt odm wps wpt wpd pages abw sxw lyx xps oxps ofd caj kdh djvu djv chm ps
        xls xlsx xlsm xlsb xlt xltx xltm ods ots fods csv tsv numbers et ett gnumeric
        ppt pptx pptm pps ppsx pot potx odp otp key dps dpt odg vsd vsdx one onepkg mpp
        epub mobi azw azw3 azw4 kfx fb2 lit lrf ibooks cbz cbr cb7 eml msg mbox ics vcf mht mhtml
        webarchive xmind mm mmap opml drawio gdoc gsheet gslides hwp hwpx log enex ris scriv
    """,
    "Images": """
        jpg jpeg jpe jfif pjpeg png apng gif bmp dib tif tiff webp heic heif hif avif jxl jp2 j2k
        jpf jpx jxr svg svgz ico icns cur psd psb xcf kra ora ai eps cdr sketch fig afphoto afdesign
        clip procreate tga pcx ppm pgm pbm pnm exr hdr dds emf wmf qoi mpo insp livp xmp aae indd
    """,
    "Videos": """
        mp4 m4v mov qt mkv webm avi wmv asf flv f4v mpg mpeg mpe m2v m2ts mts vob ogv 3gp 3g2 rm
        rmvb divx xvid mxf dv hevc h264 h265 y4m braw r3d insv lrv wtv qlv qsv kux swf
        srt ass ssa vtt sub smi prproj aep veg
    """,
    "Audio": """
        mp3 wav flac aac m4a m4b m4p m4r ogg oga opus spx wma aif aiff aifc alac ape wv tta tak mka
        ac3 eac3 dts amr awb au snd caf dsf dff mid midi mp2 mpc ra voc silk ncm qmc0 qmcflac mflac
        mgg kgm aax m3u m3u8 pls cue lrc aup3 flp als sf2 weba
    """,
    "Code": """
        py pyi pyw pyx ipynb js mjs cjs jsx ts tsx cts vue svelte astro html htm xhtml css scss
        sass less styl json jsonc json5 jsonl ndjson geojson yaml yml toml ini cfg conf properties
        xml xsd xsl xslt java kt kts scala groovy gradle clj cljs class c h cc cpp cxx hh hpp hxx
        cs csx fs fsx vb vbs go rs swift m rb erb php pl pm lua r rmd qmd jl dart ex exs erl hrl hs
        lhs ml mli elm nim zig v sv vhd vhdl asm s f f90 f95 for pas d cr lisp el scm rkt tcl awk sh
        bash zsh fish ksh bat cmd ps1 psm1 sql graphql gql proto thrift tf tfvars hcl nix cmake mk
        dockerfile patch diff wasm wat sol cu glsl hlsl ino jsp asp aspx twig hbs ejs pug j2 vim
        sln csproj vcxproj wxml wxss
    """,
    "Archives": """
        zip zipx rar 7z tar gz tgz bz2 tbz tbz2 xz txz zst tzst lz lz4 lzma lzo br z cab arj lha lzh
        ace cpio ar sit sitx alz egg war ear zpaq wim xar 001 z01 r00
    """,
    "Installers": """
        exe msi msix msixbundle msu msp appx appxbundle dmg pkg mpkg app deb rpm appimage flatpak
        flatpakref snap apk apks xapk apkm aab ipa hap run iso img jar whl vsix crx xpi nupkg gem
    """,
    "Other": "",
}
EXTENSIONS_BY_CATEGORY = {name: extensions.split() for name, extensions in _EXTENSION_TABLE.items()}
EXTENSIONS_BY_CATEGORY["Images"] += RAW_EXTENSIONS

CHINESE_CATEGORY_NAMES = {
    "Documents": "文档",
    "Images": "图片",
    "Videos": "视频",
    "Audio": "音频",
    "Code": "代码",
    "Archives": "压缩包",
    "Installers": "安装包",
    "Other": "其他",
}
